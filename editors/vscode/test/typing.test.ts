// Lists and snippets, with VS Code's default settings.
import assert from "node:assert/strict";
import { pipeline } from "./pipeline";
import { suite, type Window } from "./vscode";

const test = suite({ serverOnPath: true });

const agents = "agents:\n  - {name: planner, kind: rust_fn, spec: {fn_id: p}}\n  - {name: writer, kind: rust_fn, spec: {fn_id: w}}\n";

const yaml = `id: a
flow:
  kind: seq
  children:
    - {kind: step, ref: planner, in: {op: lit, value: go}, out: {op: path, at: $.plan}}
${agents}`;

/** Types the start of a suggestion, and accepts it. */
async function accept(window: Window, typed: string, label: string): Promise<void> {
  await window.type(typed);
  await window.offers(label);
  await window.press("Enter");
}

test("Enter after a colon is a new line", { "a.bp.yaml": `id: a\n${agents}` }, async (window) => {
  await window.open("a.bp.yaml");
  await window.ready();
  await window.press("Control+End");
  // VS Code keeps the indentation of the line before.
  for (const line of ["flow:", "  kind: loop", "cond:", "body:", "  kind: branch", "then:", "  kind: step", "ref:", "in:"]) {
    await window.type(line);
    await window.pause();
    if (line.endsWith(":")) {
      assert.deepEqual(await window.suggestions(), [], `after ${line}`);
    } else {
      await window.press("Escape");
    }
    await window.press("Enter");
  }
  await window.shows("flow:\n  kind: loop\n  cond:\n  body:\n    kind: branch\n    then:\n      kind: step\n      ref:\n      in:\n");
});

test("in YAML a list opens at each stop of a step", { "a.bp.yaml": yaml }, async (window) => {
  await window.open("a.bp.yaml");
  await window.ready();
  await window.goTo("$.plan}}‸");
  await window.press("Enter");
  await accept(window, "- ste", "step");
  await window.offers("planner");
  await accept(window, "w", "writer");
  await window.press("Tab");
  await accept(window, "", "$.plan");
  await window.press("Tab");
  await window.type("$.text");
  await window.shows("    - kind: step\n      ref: writer\n      in: {op: path, at: $.plan}\n      out: {op: path, at: $.text}\n");
  await window.hasProblems("0 0");
});

test("in YAML a seq is a block list", { "a.bp.yaml": `id: a\n${agents}flow:\n  ` }, async (window) => {
  await window.open("a.bp.yaml");
  await window.ready();
  await window.press("Control+End");
  await accept(window, "se", "seq");
  await window.shows("flow:\n  kind: seq\n  children:\n    - ");
  await window.offers("step");
});

test("a new Blueprint has a block list", { "a.bp.yaml": "" }, async (window) => {
  await window.open("a.bp.yaml");
  await window.hasProblems("1 0");
  await window.press("Control+Space");
  await accept(window, "", "new Blueprint");
  await window.shows("  children:\n    - ");
});

const json = `{
  "id": "a",
  "flow": {
    "kind": "seq",
    "children": [
      {"kind": "step", "ref": "planner", "in": {"op": "lit", "value": "go"}, "out": {"op": "path", "at": "$.plan"}}
    ]
  },
  "agents": [
    {"name": "planner", "kind": "rust_fn", "spec": {"fn_id": "p"}},
    {"name": "writer", "kind": "rust_fn", "spec": {"fn_id": "w"}}
  ]
}
`;

test("in JSON our suggestion comes first, and the snippet goes on", { "a.bp.json": json }, async (window) => {
  await window.open("a.bp.json");
  await window.ready('"i‸d"');
  await window.goTo('"$.plan"}}‸');
  await window.type(",");
  await window.press("Escape", "Enter");
  await accept(window, "ste", "step");
  await accept(window, "w", "writer");
  await window.press("Tab");
  await accept(window, "", "$.plan");
  await window.press("Tab");
  await window.type("$.text");
  await window.shows('"in": {"op": "path", "at": "$.plan"},\n        "out": {"op": "path", "at": "$.text"}');
  await window.hasProblems("0 0");
});

test("a list opens inside a string", { "a.bp.json": json.replace('"ref": "planner"', '"ref": ""') }, async (window) => {
  await window.open("a.bp.json");
  await window.ready('"i‸d"');
  await window.goTo('"ref": "‸"');
  await accept(window, "wr", "writer");
  await window.shows('"ref": "writer", ');
});

// This server gets its input once a second, so a request and the next edit arrive together.
const late = `#!/bin/sh
[ "$1" = --version ] && exec bp-lsp "$1"
while sleep 1; do dd bs=1M count=1 status=none; done | bp-lsp
`;
const withLateServer = {
  "a.bp.json": json.replace('"ref": "planner"', '"ref": ""'),
  ".vscode/settings.json": JSON.stringify({ "bpc.server.path": "./late" }),
  late,
};

test("the list is ours though typing overtakes its request", withLateServer, async (window) => {
  await window.open("a.bp.json");
  await window.hasProblems("1 0");
  await window.goTo('"ref": "‸"');
  await accept(window, "writ", "writer");
  await window.shows('"ref": "writer", ');
});

// VS Code opens lists in the strings of JSON and YAML by itself, but not in those of Lua.
const others = { "a.bp.lua": pipeline, "init.lua": 'local planner = ""\n' };

test("no list opens inside the strings of other files", others, async (window) => {
  await window.open("a.bp.lua");
  await window.ready("B.pipe‸line");
  await window.open("init.lua");
  await window.goTo('"‸"');
  await window.type("pl");
  await window.pause();
  assert.deepEqual(await window.suggestions(), []);
});

const lua = { "a.bp.lua": pipeline };

async function betweenStages(window: Window): Promise<void> {
  await window.open("a.bp.lua");
  await window.ready("B.pipe‸line");
  await window.goTo('input = "$.task" },‸');
  await window.press("Enter");
}

test("in Lua a list opens at the stops of B.stage and B.from", lua, async (window) => {
  await betweenStages(window);
  await accept(window, "B.sta", "stage");
  await window.type("polish");
  await window.press("Tab");
  await window.offers("writer");
  await accept(window, "fix", "fixer");
  await window.press("Escape", "ArrowRight");
  await accept(window, ", input = B.fr", "from");
  await accept(window, "", "draft");
  await window.shows('B.stage "polish" { agent = "fixer", input = B.from');
});

test("in Lua a line with no comma yet completes as well", lua, async (window) => {
  await betweenStages(window);
  await window.type('B.stage "x" { agent = "');
  await window.offers("writer");
  assert.deepEqual((await window.suggestions()).sort(), ["fixer", "reviewer", "security", "style", "writer"]);
  await window.press("Enter", "ArrowRight");
  await window.type(', input = "$.');
  await window.offers("$.draft");
  assert.ok(!(await window.suggestions()).includes("$.review"));
  await window.press("Enter");
  await window.shows('{ agent = "writer", input = "$.draft"');
});
