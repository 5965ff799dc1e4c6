// Finding the server, and what the user is told when that fails.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { bin, eventually, suite, type Window } from "./vscode";

const server = path.join(bin, "bp-lsp");

const project = {
  "a.bp.yaml": "id: a\nflow: {kind: step, ref: nobody, in: {op: path, at: $.x}, out: {op: path, at: $.y}}\n",
};

async function serverRuns(window: Window): Promise<void> {
  await window.hasProblems("1 0");
}

async function oneMessage(window: Window, pattern: RegExp): Promise<void> {
  await eventually(async () => {
    assert.match((await window.notifications()).join(), pattern);
  });
  await window.pause();
  assert.equal((await window.notifications()).length, 1);
}

function withPath(value: string): Record<string, string> {
  return { ...project, ".vscode/settings.json": JSON.stringify({ "bpc.server.path": value }) };
}

void describe("with bp-lsp on PATH", () => {
  const test = suite({ serverOnPath: true });

  test("the server is found with no setting", project, async (window) => {
    await window.open("a.bp.yaml");
    await serverRuns(window);
    assert.deepEqual(await window.notifications(), []);
  });

  test("an empty path means the default", withPath(""), async (window) => {
    await window.open("a.bp.yaml");
    await serverRuns(window);
  });

  test("the path of bpc gets one message", withPath("bpc"), async (window) => {
    await window.open("a.bp.yaml");
    await oneMessage(window, /is the command-line checker\. Set the path to bp-lsp/);
  });
});

void describe("without bp-lsp on PATH", () => {
  const test = suite({ serverOnPath: false });

  test("Set Path opens a field, and the server starts", project, async (window) => {
    await window.open("a.bp.yaml");
    await oneMessage(window, /bp-lsp was not found on PATH on the remote machine/);
    await window.page.getByRole("button", { name: "Set Path" }).click();
    await window.page.locator(".quick-input-box input:focus").fill(server);
    await window.press("Enter");
    await serverRuns(window);
  });

  test("a path in the user's settings counts at once", project, async (window) => {
    await window.open("a.bp.yaml");
    await oneMessage(window, /not found/);
    await window.run("Preferences: Open User Settings (JSON)");
    await window.focused("settings.json");
    await window.press("Control+Home", "ArrowRight");
    await window.page.keyboard.insertText(`"bpc.server.path": ${JSON.stringify(server)},`);
    await window.press("Control+s");
    await serverRuns(window);
  });

  test("~ and the workspace folder are expanded", withPath("${workspaceFolder}/none"), async (window) => {
    await window.open("a.bp.yaml");
    await oneMessage(window, new RegExp(`${window.folder}/none was not found`));
    fs.symlinkSync(server, path.join(window.home, "my-server"));
    window.write(withPath("~/my-server"));
    await serverRuns(window);
  });

  for (const [name, script] of Object.entries({
    "a program that never answers": "#!/bin/sh\nexec sleep 600\n",
    "a server that never starts": '#!/bin/sh\n[ "$1" = --version ] && exec echo "bp-lsp 0"\nexec sleep 600\n',
  })) {
    test(`${name} gets one message, and can be mended`, { ...withPath("./silent"), silent: script }, async (window) => {
      await window.open("a.bp.yaml");
      await oneMessage(window, /did not answer/);
      await window.run("Blueprints: Restart Language Server");
      window.write(withPath(server));
      await serverRuns(window);
    });
  }

  const crashing = `#!/bin/sh\nexec timeout --foreground 3 ${server} "$@"\n`;
  test("a server that keeps stopping gets one message", { ...withPath("./crashing"), crashing }, async (window) => {
    await window.open("a.bp.yaml");
    await oneMessage(window, /keeps stopping/);
  });
});
