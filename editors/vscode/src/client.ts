// The language client: which files the server sees, and which of its edits are let through.
import type { ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

function inAnyCase(word: string): string {
  return word.replace(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

const untitled = ["json", "jsonc", "yaml", "lua"].map((language) => ({ scheme: "untitled", language }));

// Files are chosen by path, since their language varies: VS Code calls an agent's
// Markdown "chatagent" in some folders, and other extensions claim YAML files.
export const withFeatures = [
  ...["json", "yaml", "yml", "lua", "md"].map((extension) => ({ scheme: "file", pattern: `**/*.${inAnyCase(extension)}` })),
  ...untitled,
];

// A `$file` can name any file, so the server is sent the text of them all, and may offer fixes in any.
const synchronized = [{ scheme: "file" }, ...untitled];

/** The command that the server attaches to a suggestion after which there is more to choose. */
export const suggestCommand = "bpc.suggest";

export class Client extends lsp.LanguageClient {
  constructor(child: ChildProcess, outputChannel: vscode.OutputChannel, middleware: lsp.Middleware) {
    super("bpc", "Blueprints", () => Promise.resolve(child), {
      documentSelector: withFeatures,
      outputChannel,
      initializationOptions: { suggestCommand },
      middleware: { ...middleware, sendRequest: checkEdits },
      // Server restarts the process and reports its failures, in one message.
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart }),
      },
    });
  }

  /** Logs an error, without the notification that the library would add. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  override async start(): Promise<void> {
    const first = this.state === lsp.State.Stopped;
    await super.start();
    if (first) {
      this.coverEveryFile();
    }
  }

  private coverEveryFile(): void {
    const registerOptions = { documentSelector: synchronized, syncKind: lsp.TextDocumentSyncKind.Incremental } as const;
    for (const feature of [
      this.getFeature(lsp.DidOpenTextDocumentNotification.method),
      this.getFeature(lsp.DidChangeTextDocumentNotification.method),
      this.getFeature(lsp.DidSaveTextDocumentNotification.method),
      this.getFeature(lsp.DidCloseTextDocumentNotification.method),
    ]) {
      feature.clear();
      feature.register({ id: "every file", registerOptions });
    }
    const actions = this.getFeature(lsp.CodeActionRequest.method);
    const offered = this.initializeResult?.capabilities.codeActionProvider;
    if (typeof offered === "object") {
      actions.clear();
      actions.register({ id: "every file", registerOptions: { ...offered, documentSelector: synchronized } });
    }
  }
}

/** The library drops the versions in a rename or a code action, so they are checked here. */
const checkEdits: NonNullable<lsp.Middleware["sendRequest"]> = async (type, params, token, next) => {
  const result = await next(type, params, token);
  const method = typeof type === "string" ? type : type.method;
  if (method === lsp.RenameRequest.method) {
    const changed = changedSince(result as lsp.WorkspaceEdit | null);
    if (changed) {
      throw new Error(`${vscode.workspace.asRelativePath(changed.uri)} changed during the rename. Try again.`);
    }
  } else if (method === lsp.CodeActionRequest.method && result) {
    return (result as lsp.CodeAction[]).filter((action) => !changedSince(action.edit)) as typeof result;
  }
  return result;
};

/** Returns an open document whose text is not the one that an edit was made for. */
function changedSince(edit: lsp.WorkspaceEdit | null | undefined): vscode.TextDocument | undefined {
  const versions = new Map<string, number | null>();
  for (const change of edit?.documentChanges ?? []) {
    if ("textDocument" in change) {
      versions.set(vscode.Uri.parse(change.textDocument.uri).toString(), change.textDocument.version);
    }
  }
  return vscode.workspace.textDocuments.find((document) => {
    const version = versions.get(document.uri.toString());
    // An edit with no version was made for the file on the disk.
    return version === null ? document.isDirty : version !== undefined && version !== document.version;
  });
}
