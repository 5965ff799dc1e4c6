import * as vscode from "vscode";
import { pathSetting } from "./program";
import { Server } from "./server";
import { Suggestions } from "./suggestions";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("Blueprints");
  const suggestions = new Suggestions(() => server?.client);
  const started = (server = new Server(output, suggestions.middleware));
  context.subscriptions.push(
    output,
    suggestions,
    vscode.commands.registerCommand("bpc.restart", () => started.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(pathSetting)) {
        void started.restart();
      }
    }),
  );
  void started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
