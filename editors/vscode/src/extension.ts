import * as vscode from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

// The server tells Blueprints from other files, and is silent on those. It is
// sent Markdown and text too, so that it sees unsaved agent files and prompts.
const documentSelector = ["json", "jsonc", "yaml", "lua", "markdown", "plaintext"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ scheme, language })),
);

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("Blueprints");
  // One restart at a time, or two could leave a server behind.
  let latest = Promise.resolve();
  const restart = () => (latest = latest.then(deactivate).then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("bpc.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("bpc.server.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  // A server that does not stop in time is killed, and the client logs that.
  await running?.dispose().catch(() => undefined);
}

async function start(outputChannel: vscode.OutputChannel): Promise<void> {
  const command = vscode.workspace.getConfiguration("bpc").get("server.path", "bp-lsp");
  const next = new LanguageClient(
    "bpc",
    "Blueprints",
    { command, transport: TransportKind.stdio },
    { documentSelector, outputChannel },
  );
  try {
    await next.start();
    client = next;
  } catch {
    void offerSettings(command);
  }
}

async function offerSettings(command: string): Promise<void> {
  const message = `Could not start ${command}. Install it with "go install ./cmd/..." in a clone of bpc, or say where it is.`;
  if (await vscode.window.showErrorMessage(message, "Set Path")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "bpc.server.path");
  }
}
