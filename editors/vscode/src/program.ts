// Finds the bp-lsp program, and says what to do when it is missing or wrong.
import { execFile } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const pathSetting = "bpc.server.path";

const defaultProgram = "bp-lsp";

/** How long a program has to say what it is, and then to start. */
export const patienceSeconds = 10;

function setting(): string {
  const value = vscode.workspace.getConfiguration().get<unknown>(pathSetting);
  return typeof value === "string" ? value.trim() : "";
}

/** Returns the program that the setting names: a name to find on PATH, or a full path. */
export function configuredProgram(): string {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  const program = (setting() || defaultProgram)
    .replace(/^~(?=$|[/\\])|\$\{userHome\}/g, () => os.homedir())
    .replaceAll("${workspaceFolder}", () => folder);
  return path.basename(program) === program ? program : path.resolve(folder, program);
}

/** Asks a program for its version. Returns why it cannot be the server, if it cannot. */
export function examine(program: string, signal: AbortSignal): Promise<string | undefined> {
  const options = { signal, timeout: patienceSeconds * 1000, killSignal: "SIGKILL" } as const;
  return new Promise((resolve) => {
    execFile(program, ["--version"], options, (error, stdout) => {
      if (stdout.startsWith("bp-lsp ")) {
        resolve(undefined);
      } else if (error?.code === "ENOENT") {
        resolve(notFound(program));
      } else if (error?.killed) {
        resolve(silent(program));
      } else if (typeof error?.code === "string") {
        resolve(`${program} cannot be run (${error.code}). Set the path to the bp-lsp program itself.`);
      } else if (stdout.startsWith("bpc ")) {
        resolve(`${program} is the command-line checker. Set the path to bp-lsp, which is installed beside it.`);
      } else {
        resolve(`${program} is not bp-lsp. Set the path to the bp-lsp program.`);
      }
    });
  });
}

function notFound(program: string): string {
  const onPath = path.isAbsolute(program) ? "" : " on PATH";
  const machine = vscode.env.remoteName ? " on the remote machine" : "";
  return `${program} was not found${onPath}${machine}. Install it with "go install ./cmd/..." in a clone of bpc, or set its path.`;
}

export function silent(program: string): string {
  return `${program} did not answer within ${String(patienceSeconds)} seconds. Set the path to the bp-lsp program, or try again.`;
}

/** Asks for the path and stores it. Returns whether that changed the setting. */
export async function askForPath(): Promise<boolean> {
  const before = setting();
  const answer = await vscode.window.showInputBox({
    title: "Path of bp-lsp",
    prompt: "A name on PATH, or a path. Go installs programs in ~/go/bin.",
    value: before,
    ignoreFocusOut: true,
  });
  if (answer === undefined) {
    return false;
  }
  // A value in the workspace's settings would hide one in the user's.
  const settings = vscode.workspace.getConfiguration();
  const inWorkspace = settings.inspect(pathSetting)?.workspaceValue !== undefined;
  await settings.update(pathSetting, answer.trim() || undefined, !inWorkspace);
  return setting() !== before;
}
