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
    await window.press("Enter");
    await window.page.keyboard.insertText("description: Reads the patch");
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
