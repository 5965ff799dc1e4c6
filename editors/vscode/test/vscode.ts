// Drives VS Code as a user does: by keys, and by reading what is on the screen.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type BrowserContext, chromium, type Page } from "playwright-core";

/** The folder of the bpc and bp-lsp that are tested. */
export const bin = path.resolve("out/bin");

const patienceMilliseconds = Number(process.env.PATIENCE_SECONDS ?? 30) * 1000;

/** Repeats an assertion until it holds. */
export async function eventually(assertion: () => Promise<void> | void): Promise<void> {
  const deadline = Date.now() + patienceMilliseconds;
  for (;;) {
    try {
      await assertion();
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
    await sleep(100);
  }
}

function onPath(program: string): string {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

/** Settings that keep VS Code's own pages and prompts out of the way. The editor's are the defaults. */
const quiet = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "files.autoSave": "off",
  "git.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "bpc.trace.server": "verbose", // for the logs of a failed test
};

/** Keeps the machine's other users out of code-server, which has a terminal. */
const password = randomUUID();

/** A code-server with the extension installed, and a browser. */
class Installation {
  private constructor(
    readonly home: string,
    readonly url: string,
    /** Its windows share a cache, since loading VS Code is most of a test. */
    readonly browser: BrowserContext,
    private readonly stopServer: () => Promise<void>,
  ) {}

  static async start(serverOnPath: boolean): Promise<Installation> {
    const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "bpc-vscode-")));
    const program = onPath("code-server");
    if (serverOnPath) {
      // VS Code takes PATH from a login shell.
      fs.writeFileSync(path.join(home, ".profile"), `PATH="${bin}:$PATH"\n`);
    }
    const folders = [path.dirname(program), "/usr/bin", "/bin"];
    const env = { HOME: home, SHELL: "/bin/sh", PATH: folders.join(path.delimiter), EXTENSIONS_GALLERY: "{}", PASSWORD: password };
    const common = ["--user-data-dir", path.join(home, "data"), "--extensions-dir", path.join(home, "extensions")];
    execFileSync(program, [...common, "--install-extension", path.resolve("bpc.vsix")], { env });
    const local = ["--bind-addr", "127.0.0.1:0", "--disable-proxy", "--disable-telemetry", "--disable-update-check"];
    const server = spawn(program, [...common, ...local, "--disable-workspace-trust"], { env, detached: true });
    const kill = () => {
      if (server.pid !== undefined && server.exitCode === null && server.signalCode === null) {
        process.kill(-server.pid, "SIGKILL"); // the group, with its extension hosts
      }
    };
    // An interrupted run must not leave it behind.
    process.once("exit", kill);
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => process.exit(1));
    }
    let log = "";
    server.stdout.on("data", (data: Buffer) => (log += data.toString()));
    server.stderr.resume();
    let url = "";
    await eventually(() => {
      url = /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0] ?? "";
      if (!url) {
        throw new Error(`code-server did not start:\n${log}`);
      }
    });
    const browser = await chromium.launchPersistentContext(path.join(home, "chromium"), {
      executablePath: onPath("chromium"),
      viewport: { width: 1400, height: 1000 },
      // Nothing beyond the loopback address is to be reached.
      args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    await browser.request.post(`${url}/login`, { form: { password }, maxRedirects: 0 });
    return new Installation(home, url, browser, async () => {
      kill();
      await once(server, "exit");
    });
  }

  async stop(): Promise<void> {
    await this.browser.close();
    await this.stopServer();
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

type Files = Record<string, string>;

/** Returns a function that declares a test, which gets a new window on a folder with some files. */
export function suite(options: { serverOnPath: boolean }) {
  let installation: Promise<Installation> | undefined;
  after(async () => (await installation)?.stop());
  return (name: string, files: Files, body: (window: Window) => Promise<void>): void => {
    void test(name, async () => {
      const { home, url, browser } = await (installation ??= Installation.start(options.serverOnPath));
      const page = await browser.newPage();
      page.setDefaultTimeout(patienceMilliseconds);
      const window = new Window(page, home, fs.mkdtempSync(path.join(home, "project-")));
      window.write(files);
      window.resetUserSettings();
      try {
        await page.goto(`${url}/?folder=${window.folder}`, { timeout: 120_000 });
        await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor({ timeout: 120_000 });
        await body(window);
      } catch (error) {
        const failed = `out/failed/${name.replace(/\W+/g, "-")}`;
        await page.screenshot({ path: `${failed}.png` });
        fs.cpSync(path.join(home, "data/logs"), failed, { recursive: true });
        throw error;
      } finally {
        await page.close();
      }
    });
  };
}

export class Window {
  constructor(
    readonly page: Page,
    readonly home: string,
    readonly folder: string,
  ) {}

  /** Writes files to the disk. Names are relative to the open folder. */
  write(files: Files): void {
    for (const [name, text] of Object.entries(files)) {
      const file = path.resolve(this.folder, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  }

  saved(name: string): string {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  resetUserSettings(): void {
    this.write({ [path.join(this.home, "data/User/settings.json")]: JSON.stringify(quiet) });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text, { delay: 60 });
  }

  /** Types into the box that opens files and runs commands, and takes the row with a label. */
  private async pick(text: string, label: string): Promise<void> {
    await eventually(async () => {
      await this.press("F1");
      await this.page.locator(".quick-input-box input").fill(text, { timeout: 5000 });
      await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: label }).waitFor({ timeout: 5000 });
    });
    await this.press("Enter");
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  async open(name: string): Promise<void> {
    await this.pick(path.join(this.folder, name), path.basename(name));
    await this.focused(name);
  }

  /** Waits until the editor of a file has the keyboard. */
  async focused(name: string): Promise<void> {
    await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** Puts the cursor at the ‸ of a text in the active editor, which must fit on the screen. */
  async goTo(marked: string): Promise<void> {
    const text = await this.text();
    const start = text.indexOf(marked.replace("‸", ""));
    if (start < 0) {
      throw new Error(`${marked} is not in\n${text}`);
    }
    const lines = text.slice(0, start + marked.indexOf("‸")).split("\n");
    const [line, column] = [String(lines.length), String(lines[lines.length - 1].length + 1)];
    await this.pick(`:${line}:${column}`, "line");
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    await this.page.locator("[id='status.editor.selection']", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  }

  /** Returns the text that the active editor shows. */
  async text(): Promise<string> {
    const lines = await this.page
      .locator(".editor-instance .lines-content > .view-lines > .view-line")
      .evaluateAll((all: { style: { top: string }; textContent: string }[]) =>
        all.map((line) => ({ top: parseFloat(line.style.top), text: line.textContent })),
      );
    lines.sort((a, b) => a.top - b.top);
    return lines.map((line) => line.text.replaceAll("\u00a0", " ")).join("\n");
  }

  /** Returns the labels in the list of suggestions from its top, or none if it is closed. */
  async suggestions(): Promise<string[]> {
    return this.texts(".suggest-widget.visible .monaco-list-row .label-name");
  }

  /** Returns the suggestion that Enter would accept. */
  async selectedSuggestion(): Promise<string> {
    return (await this.texts(".suggest-widget.visible .monaco-list-row.focused .label-name")).join();
  }

  /** Waits until a suggestion is the one that Enter would accept. */
  async offers(label: string): Promise<void> {
    await eventually(async () => {
      assert.equal(await this.selectedSuggestion(), label);
    });
  }

  /** Waits until the active editor shows a text. */
  async shows(text: string): Promise<void> {
    await eventually(async () => {
      const shown = await this.text();
      assert.ok(shown.includes(text), `${text} is not in\n${shown}`);
    });
  }

  /** Waits until the status bar counts so many errors and warnings, as "1 0". */
  async hasProblems(counts: string): Promise<void> {
    await eventually(async () => {
      assert.equal(await this.problems(), counts);
    });
  }

  /** Gives a list, or a second message, the time to appear. */
  async pause(): Promise<void> {
    await sleep(2000);
  }

  /** Takes the quick fix at the cursor whose title holds a text. */
  async quickFix(title: string): Promise<void> {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    await eventually(async () => {
      await this.press("Escape", "Control+.");
      await row.waitFor({ timeout: 5000 });
    });
    await eventually(async () => {
      if (!(await row.getAttribute("class"))?.split(" ").includes("focused")) {
        await this.press("ArrowDown");
        assert.fail(`${title} is not selected`);
      }
    });
    await this.press("Enter");
  }

  async notifications(): Promise<string[]> {
    return this.texts(".notification-toast .notification-list-item-message");
  }

  /** Returns the numbers of errors and of warnings in the status bar, as "1 0". */
  async problems(): Promise<string> {
    const counts = (await this.texts("[id='status.problems']")).join().match(/\d+/g) ?? [];
    return counts.slice(0, 2).join(" ");
  }

  /** Returns the hover at the cursor, once there is one. */
  async hover(): Promise<string> {
    const hover = this.page.locator(".monaco-hover:visible .hover-row:not(.status-bar)", { hasNotText: "Loading..." });
    await eventually(async () => {
      await this.press("Control+k", "Control+i");
      await hover.first().waitFor({ timeout: 3000 });
    });
    const text = (await hover.allInnerTexts()).join("\n");
    await this.press("Escape");
    return text;
  }

  async rename(to: string): Promise<void> {
    const field = this.page.locator(".rename-box input:focus");
    await eventually(async () => {
      await this.press("F2");
      await field.waitFor({ timeout: 5000 });
    });
    await this.type(to);
    await this.press("Enter");
  }

  /** Waits until the server answers about a place in the active file. */
  async ready(marked = "i‸d"): Promise<void> {
    await this.goTo(marked);
    await this.hover();
  }

  private async texts(selector: string): Promise<string[]> {
    return (await this.page.locator(selector).locator("visible=true").allInnerTexts()).map((text) => text.trim());
  }
}
