import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { type Arguments, type Found, Session } from "./session.js";

const tools = ["build", "check", "diff", "explain", "fix", "graph", "inputs", "names", "simulate", "test"];
const takeOneBlueprint = ["build", "graph", "inputs", "names", "simulate"];
const path = "flows/review.bp.yaml";

await test("bp-mcp", async (t) => {
  const s = new Session();
  t.after(() => s.stop());
  await s.start();
  s.bpc("new", path);
  s.git("init");
  s.git("add", ".");
  s.git("commit", "-m", "start");
  const saved = readFileSync(join(s.root, path), "utf8");
  const edited = (from: string, to: string): Arguments => ({ filename: path, text: saved.replace(from, to) });
  const rules = (found: Found) => found.diagnostics?.map((d) => d.rule);

  await t.test("describes each tool", async () => {
    const listed = (await s.client.listTools()).tools;
    assert.deepEqual(listed.map((tool) => tool.name).sort(), tools);
    for (const tool of listed) {
      assert.ok(tool.description && tool.inputSchema.properties && tool.outputSchema, tool.name);
      assert.equal(tool.annotations?.readOnlyHint, true);
    }
  });

  await t.test("gives the JSON of the command, and its schema has every member", async () => {
    s.write("launch.json", '{"task": "x"}');
    s.write("flows/other.bp.yaml", saved.replace("ref: publisher", "ref: writer").replace('"review"', "other"));
    const listed = (await s.client.listTools()).tools;
    const calls: [string, Arguments, string[]][] = [
      ["check", {}, []],
      ["check", { path, pedantic: true, engine: "0.26" }, [path, "--pedantic", "--engine=0.26"]],
      ["build", { path }, [path]],
      ["inputs", { path }, [path]],
      ["names", { path, task_id: "T1", work_dir: "/w" }, [path, "--task-id=T1", "--work-dir=/w"]],
      ["simulate", { path, launch: { task: "x" } }, [path, "--init-ctx=launch.json"]],
      ["simulate", { path }, [path]],
      ["test", { path, coverage: true }, [path, "--coverage"]],
      ["diff", { old: path, path: "flows/other.bp.yaml" }, [path, "flows/other.bp.yaml"]],
      ["diff", { against: "HEAD" }, ["--against=HEAD"]],
      ["explain", { topic: "unused-agent" }, ["unused-agent"]],
    ];
    for (const [name, args, flags] of calls) {
      const { found, text } = await s.call(name, args);
      assert.deepEqual(found, JSON.parse(s.bpc(name, ...flags, "--format=json")), name);
      assert.notEqual(text.trim(), "");
      const described = listed.find((tool) => tool.name === name)?.outputSchema?.properties ?? {};
      assert.ok(name === "build" || Object.keys(found).every((member) => member in described), name);
    }
    for (const format of ["mermaid", "dot"]) {
      assert.equal((await s.call("graph", { path, format })).found.diagram, s.bpc("graph", path, "--format", format));
    }
  });

  await t.test("takes unsaved text, and gives findings as a result", async () => {
    const broken = edited("in: {op: path, at: $.task}", "in: $.task");
    for (const name of ["check", ...takeOneBlueprint]) {
      const { found, text } = await s.call(name, broken);
      assert.deepEqual(rules(found), ["wrong-type"], name);
      assert.match(text, /error\[wrong-type\]/);
    }
    const ungated = edited("value: PASS", "value: BLOCKED");
    const refuted = (await s.call("test", ungated)).found.results?.find((result) => result.status === "refuted");
    assert.deepEqual((await s.call("simulate", { ...ungated, run: refuted?.witness })).found.calls, { writer: 1, reviewer: 1, publisher: 1 });
    assert.ok((await s.call("diff", { ...ungated, against: "HEAD" })).found.changes?.some((change) => change.kind === "gate-removed"));
    const fromWindows = { text: "\uFEFF" + saved.replaceAll("\n", "\r\n"), filename: path, path: null };
    assert.deepEqual((await s.call("build", fromWindows)).found, (await s.call("build", { path })).found);
  });

  await t.test("fix gives back the new text, and guesses only if asked", async () => {
    const fixed = await s.call("fix", edited("in: {op: path, at: $.task}", "in: $.task"));
    assert.deepEqual(fixed.found.files, [{ file: path, text: saved }]);
    assert.deepEqual(rules(fixed.found), []);
    s.write(path, saved.replace("ref: writer", "ref: writr"));
    assert.deepEqual((await s.call("fix", { path })).found.files, []);
    assert.deepEqual((await s.call("fix", { path, unsafe: true })).found.files, [{ file: path, text: saved }]);
    s.write(path, saved);
  });

  await t.test("simulate plays a run", async () => {
    const launch = { task: "x" };
    const blocked = await s.call("simulate", { path, run: { launch, answers: { reviewer: "BLOCKED" } } });
    assert.deepEqual(blocked.found.calls, { writer: 1, reviewer: 1 });
    const failed = await s.call("simulate", { path, run: { launch, answers: { writer: { $fail: "no quota" } } } });
    assert.equal(failed.found.ok, false);
    assert.match(failed.text, /no quota/);
  });

  await t.test("explain starts with the whole guide", async () => {
    assert.equal((await s.call("explain", {})).text, s.bpc("explain", "guide"));
  });

  await t.test("refuses bad arguments, saying why", async () => {
    for (const name of tools) {
      await s.refused(name, { pth: path }, /no argument "pth"; this tool takes/);
      await s.refused(name, { offset: -1 }, /argument offset/);
      if (name === "explain") continue;
      const rest = name === "diff" ? { old: path } : {};
      await s.refused(name, { ...rest, path: 7 }, /argument path.*string/);
      await s.refused(name, { ...rest, path: "missing.bp.yaml" }, /missing.bp.yaml/);
      await s.refused(name, { ...rest, text: saved }, /text and filename go together/);
      await s.refused(name, { ...rest, path, text: saved, filename: path }, /not both/);
      await s.refused(name, { ...rest, path, engine: "new" }, /not an engine version/);
      await s.refused(name, { ...rest, path, launch: "task" }, /argument launch.*object/);
    }
    for (const name of takeOneBlueprint) {
      await s.refused(name, {}, /name one Blueprint/);
      await s.refused(name, { path: "flows" }, /folder/);
    }
    await s.refused("graph", { path, format: "png" }, /mermaid/);
    await s.refused("simulate", { path, run: { answers: { reveiwer: "PASS" } } }, /reviewer/);
    await s.refused("simulate", { path, run: { answer: {} } }, /answers/);
    await s.refused("diff", { path }, /either old or against/);
    await s.refused("diff", { against: "no-such-branch" }, /no-such-branch/);
    await s.refused("explain", { topic: "fanuot" }, /did you mean "fanout"/);
    await assert.rejects(s.client.callTool({ name: "launch" }), /unknown tool/);
    const deep: unknown = JSON.parse('{"a":'.repeat(1001) + "1" + "}".repeat(1001));
    await assert.rejects(s.client.callTool({ name: "check", arguments: { launch: deep } }), /depth/);
  });

  await t.test("keeps to its root", async () => {
    s.write("../private.bp.yaml", saved);
    symlinkSync("../private.bp.yaml", join(s.root, "link.txt"));
    for (const name of tools.filter((name) => name !== "explain")) {
      for (const outside of ["../private.bp.yaml", "../absent.bp.yaml", join(s.outside, "private.bp.yaml"), "link.txt", "..", ".git/config"]) {
        await s.refused(name, { path: outside }, /outside the roots/);
        await s.refused(name, { text: saved, filename: outside }, /outside the roots/);
      }
    }
    await s.refused("diff", { path, old: "../private.bp.yaml" }, /outside the roots/);
    await s.refused("simulate", { path, run: { launch: { $file: "../private.bp.yaml" } } }, /outside-project/);
  });

  await t.test("cuts a long result, and gives the rest", async () => {
    const steps = Array.from({ length: 300 }, (_, i) => ({ kind: "step", ref: `a${String(i)}`, in: { op: "lit", value: i }, out: { op: "path", at: `$.o${String(i)}` } }));
    const long = { filename: "long.bp.json", text: JSON.stringify({ id: "long", flow: { kind: "seq", children: steps }, agents: [] }, null, 1) };
    const whole = await s.call("check", { ...long, max_bytes: 1 << 20 });
    assert.equal(whole.found.diagnostics?.length, 300);
    let page = await s.call("check", long);
    assert.match(page.text, /^Checked 1 Blueprint: 300 errors[^]*call again with offset/);
    assert.ok(page.text.length < 17_000);
    const all = page.found.diagnostics ?? [];
    while (page.found.cut) {
      page = await s.call("check", { ...long, offset: page.found.cut.next_offset });
      all.push(...(page.found.diagnostics ?? []));
    }
    assert.deepEqual(all, whole.found.diagnostics);
    const built = await s.call("build", { path, max_bytes: 1024 });
    assert.deepEqual(Object.keys(built.found), ["cut"]);
    const enough = Number(/max_bytes: (\d+)/.exec(built.text)?.[1]);
    assert.equal((await s.call("build", { path, max_bytes: enough })).found.id, "review");
  });

  await t.test("keeps Lua's print out of the protocol, and goes on after a cancelled call", async () => {
    const script = { filename: "p.bp.lua", text: 'print("hello") io.write("{") return { id = "p", flow = { kind = "seq", children = {} } }' };
    for (const name of ["check", "fix", ...takeOneBlueprint]) {
      assert.match((await s.call(name, script)).text, /Lua printed: hello/, name);
    }
    assert.deepEqual(s.protocolErrors, []);
    const cancel = new AbortController();
    const endless = s.client.callTool({ name: "check", arguments: { ...script, text: "while true do end" } }, undefined, { signal: cancel.signal });
    cancel.abort();
    await assert.rejects(endless);
    await s.call("check", script);
  });
});
