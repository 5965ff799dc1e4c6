// Edits and answers that reach beyond the active file.
import assert from "node:assert/strict";
import { eventually, suite } from "./vscode";

const test = suite({ serverOnPath: true });

const agent = "---\nname: reviewer\n---\nReview it.\n";

function blueprint(id: string, agentFile: string): string {
  return `id: ${id}
flow: {kind: step, ref: reviewer, in: {op: path, at: $.x}, out: {op: path, at: $.y}}
agents:
  - {$agent_md: ${agentFile}, kind: rust_fn, spec: {fn_id: r}}
`;
}

for (const file of [".claude/agents/x.md", "x.agent.md"]) {
  test(`a rename sees the unsaved text of ${file}`, { "a.bp.yaml": blueprint("a", file), [file]: agent }, async (window) => {
    await window.open(file);
    await window.goTo("---‸");
    await window.page.keyboard.insertText("\ndescription: Reads the patch");
    await window.shows("---\ndescription: Reads the patch\nname");
    await window.press("Escape");
    await window.open("a.bp.yaml");
    await window.ready();
    await window.goTo("ref: rev‸iewer");
    await window.rename("critic");
    await eventually(() => {
      assert.equal(window.saved(file), "---\ndescription: Reads the patch\nname: critic\n---\nReview it.\n");
    });
  });
}

const byFile = {
  "a.bp.yaml": `id: a
flow: {kind: step, ref: {$file: name.j2}, in: {op: path, at: $.x}, out: {op: path, at: $.y}}
agents: [{name: reviewer, kind: rust_fn, spec: {fn_id: r}}]
`,
  "name.j2": "reviewer",
};

test("the unsaved text of any file that a Blueprint reads counts", byFile, async (window) => {
  await window.open("a.bp.yaml");
  await window.ready();
  await window.press("Control+k", "Enter"); // keeps the tab open
  await window.open("name.j2");
  await window.type("x");
  await eventually(async () => {
    assert.match(await window.problems(), /^1 /);
  });
});

const shared = { "a.bp.yaml": blueprint("a", "reviewer.md"), "b.bp.yaml": blueprint("b", "reviewer.md"), "reviewer.md": agent };

test("a rename in an agent file changes every Blueprint, open or not", shared, async (window) => {
  await window.open("b.bp.yaml");
  await window.ready();
  window.write({ "c.bp.yaml": blueprint("c", "reviewer.md") });
  await window.press("Control+k", "Enter");
  await window.open("a.bp.yaml");
  await window.press("Control+k", "Enter");
  await window.goTo("ref: rev‸iewer");
  await window.press("F12");
  await window.focused("reviewer.md");
  await window.rename("critic");
  await eventually(() => {
    for (const name of ["a.bp.yaml", "b.bp.yaml", "c.bp.yaml"]) {
      assert.match(window.saved(name), /ref: critic/);
    }
  });
});

const unread = { "a.bp.yaml": blueprint("a", "other.md"), "lib/reviewer.md": "---\nname: [reviewer]\n---\n" };

test("an agent file opened alone is checked as soon as a Blueprint on the disk reads it", unread, async (window) => {
  await window.open("lib/reviewer.md");
  await window.pause();
  await window.hasProblems("0 0");
  await eventually(async () => {
    window.write({ "new.bp.yaml": blueprint("new", "lib/reviewer.md") });
    await window.pause();
    assert.equal(await window.problems(), "1 0");
  });
});

test("bpc.yaml has quick fixes and warnings", { "bpc.yaml": "includ: [agents]\n" }, async (window) => {
  await window.open("bpc.yaml");
  await window.hasProblems("1 0");
  await window.quickFix("include");
  await window.shows("include: [agents]");
  await window.hasProblems("0 1");
});

const fixable = blueprint("a", "reviewer.md").replace("{op: path, at: $.x}", "$.x");
const withVendor = {
  ".vscode/settings.json": JSON.stringify({ "editor.codeActionsOnSave": { "source.fixAll.bpc": "explicit" } }),
  "bpc.yaml": "exclude: [vendor]\ninclude: [.]\n",
  "reviewer.md": agent,
  "a.bp.yaml": fixable,
  "vendor/w.bp.yaml": fixable,
};

test("a save fixes what the terminal would, and no more", withVendor, async (window) => {
  for (const [name, want] of [
    ["a.bp.yaml", blueprint("a", "reviewer.md")],
    ["vendor/w.bp.yaml", fixable],
  ]) {
    await window.open(name);
    await window.ready();
    await window.press("Control+End");
    await window.type("#");
    // VS Code runs no actions on a save that comes while it is still starting.
    await eventually(async () => {
      await window.press("Control+s");
      await window.pause();
      assert.equal(window.saved(name), `${want}#`);
    });
  }
});

const maybeUnset = `id: a
flow:
  kind: seq
  children:
    - kind: branch
      cond: {op: path, at: $.urgent}
      then: {kind: step, ref: coder, in: {op: lit, value: go}, out: {op: path, at: $.patch}}
      else: {kind: seq, children: []}
    - {kind: let, at: $.done, value: {op: path, at: "$.patch"}}
agents: [{name: coder, kind: rust_fn, spec: {fn_id: c}}]
`;

test("a warning's witness starts a test file", { "a.bp.yaml": maybeUnset }, async (window) => {
  await window.open("a.bp.yaml");
  await window.hasProblems("0 1");
  await window.goTo('"$.pa‸tch"');
  await window.quickFix("add a test case");
  await window.open("a.bptest.yaml");
  await window.shows("launch: {urgent: false}");
});
