// What a hover says, with the diagnostics that VS Code shows in it.
import assert from "node:assert/strict";
import { pipeline } from "./pipeline";
import { suite } from "./vscode";

const test = suite({ serverOnPath: true });

test("a hover in a lane or a retry is about what the author wrote", { "a.bp.lua": pipeline }, async (window) => {
  await window.open("a.bp.lua");
  await window.goTo('"security", input = B.from "dr‸aft"');
  assert.match(await window.hover(), /\$\.draft[^]*writer/);
  await window.goTo('B.stage "f‸ix"');
  assert.match(await window.hover(), /\$\.checks[^]*reviewer/);
});

const readTwice = `id: read-twice
flow:
  kind: branch
  cond: {op: eq, lhs: {op: path, at: $.mode}, rhs: {op: lit, value: a}}
  then:
    kind: seq
    children:
      - {kind: step, ref: coder, in: {op: path, at: $.issue}, out: {op: path, at: $.patch}}
      - &ship
        kind: step
        ref: shipper
        in: {op: path, at: $.patch}
        out: {op: path, at: $.done}
      - {kind: step, ref: coder, in: {op: path, at: $.pacth}, out: {op: path, at: $.again}}
  else: *ship
agents:
  - {name: coder, kind: rust_fn, spec: {fn_id: identity}}
  - {name: shipper, kind: rust_fn, spec: {fn_id: identity}}
`;

test("a hover agrees with the warning above it", { "a.bp.yaml": readTwice }, async (window) => {
  await window.open("a.bp.yaml");
  await window.goTo("        in: {op: path, at: $.pa‸tch");
  const aliased = await window.hover();
  assert.match(aliased, /coder/);
  assert.doesNotMatch(aliased, /Always set here/);
  await window.goTo("$.pa‸cth");
  assert.doesNotMatch(await window.hover(), /Passed by the launch/);
});

const collision = `id: a
flow:
  kind: seq
  children:
    - {kind: step, ref: planner, in: {op: lit, value: 1}, out: {op: path, at: $.plan}}
    - {kind: step, ref: writer, in: {op: path, at: $.plan}, out: {op: path, at: $.text}}
agents:
  - {name: planner, kind: rust_fn, spec: {fn_id: p}, meta: {projection_name: text}}
  - {name: writer, kind: rust_fn, spec: {fn_id: w}}
`;

test("the error of a name collision names both steps", { "a.bp.yaml": collision }, async (window) => {
  await window.open("a.bp.yaml");
  await window.hasProblems("1 0");
  await window.press("F8");
  const message = await window.page.locator(".marker-widget .descriptioncontainer").innerText();
  assert.match(message, /step "writer"[^]*step "planner"/);
});
