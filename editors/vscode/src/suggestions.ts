// Opens the list of suggestions where VS Code would not: inside Lua's strings, and at a
// snippet's stops. A setting could do the first only for all files of a language.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { suggestCommand, withFeatures } from "./client";

/** How long VS Code is given to open the list by itself. */
const delayMilliseconds = 40;

export class Suggestions implements vscode.Disposable {
  /** Whether the list has been opened for the word that is being typed. */
  private offered = false;
  /** The document in which one of our snippets is being filled in. */
  private filling: vscode.TextDocument | undefined;
  /** Whether the next move of the cursor comes from an edit. */
  private edited = false;
  /** How many edits have ended a word. */
  private wordsEnded = 0;
  /** Whether the list that is opening was meant for a word that has ended. */
  private overtaken = false;
  private timer: NodeJS.Timeout | undefined;

  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => {
      this.textChanged(event);
    }),
    vscode.window.onDidChangeTextEditorSelection((event) => {
      this.cursorMoved(event);
    }),
    vscode.commands.registerCommand(suggestCommand, () => {
      this.filling = vscode.window.activeTextEditor?.document;
      this.offered = false;
      this.offerSoon();
    }),
  );

  readonly middleware: lsp.Middleware = {
    provideCompletionItem: async (document, position, context, token, next) => {
      this.offered = true;
      const list = await despiteTyping(document, position, token, () => next(document, position, context, token));
      // Enter would accept from a list that opened late, where a line may end. It can be closed only once it is shown.
      if (this.overtaken && /(^\s*|[:,{}])$/.test(document.lineAt(position).text.slice(0, position.character))) {
        this.overtaken = this.offered = false;
        setTimeout(() => void vscode.commands.executeCommand("hideSuggestWidget"), delayMilliseconds);
      }
      return list;
    },
  };

  constructor(private readonly client: () => lsp.LanguageClient | undefined) {}

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private textChanged({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length === 0 || document !== vscode.window.activeTextEditor?.document) {
      return;
    }
    this.edited = true;
    this.overtaken = false;
    if (reason === undefined && /^[\p{L}\p{N}_-]$/u.test(contentChanges[0].text)) {
      if (!listsOpenInStrings(document)) {
        this.offerSoon();
      }
    } else if (contentChanges[0].text !== "") {
      this.wordsEnded++;
      this.offered = false;
      clearTimeout(this.timer);
    }
  }

  private cursorMoved({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): void {
    if (this.edited) {
      this.edited = false;
      return;
    }
    this.offered = false;
    clearTimeout(this.timer);
    // Tab moves to a snippet's next stop by a command. Any other move leaves the snippet.
    const byHand = kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse;
    if (byHand || textEditor.document !== this.filling) {
      this.filling = undefined;
    } else {
      this.offerSoon();
    }
  }

  private offerSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.offer(), delayMilliseconds);
  }

  /** Opens the list if the server has something for it, so that other files stay as they were. */
  private async offer(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const client = this.client();
    if (this.offered || !editor || !client || !vscode.languages.match(withFeatures, editor.document) || !wantsLists(editor.document)) {
      return;
    }
    const { document, selection } = editor;
    const version = document.version;
    const params = client.code2ProtocolConverter.asCompletionParams(document, selection.active, {
      triggerKind: vscode.CompletionTriggerKind.TriggerCharacter,
      triggerCharacter: undefined,
    });
    const list = await client.sendRequest(lsp.CompletionRequest.type, params).catch(() => null);
    const items = Array.isArray(list) ? list : (list?.items ?? []);
    const stillThere = editor === vscode.window.activeTextEditor && document.version === version && editor.selection.isEqual(selection);
    if (items.length > 0 && stillThere) {
      const words = this.wordsEnded;
      await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
      this.overtaken = this.wordsEnded !== words;
    }
  }
}

type List = vscode.CompletionItem[] | vscode.CompletionList;

/**
 * Asks again if typing has overtaken a request, which the server then drops. With no answer
 * from us, VS Code would list the words of the file, and not ask again within this word.
 */
async function despiteTyping(
  document: vscode.TextDocument,
  position: vscode.Position,
  token: vscode.CancellationToken,
  ask: () => vscode.ProviderResult<List>,
): Promise<List | undefined> {
  const lineLength = () => document.validatePosition(position.with({ character: Number.MAX_SAFE_INTEGER })).character;
  const lengthBefore = lineLength();
  for (let version; version !== document.version && !token.isCancellationRequested; ) {
    version = document.version;
    const typed = lineLength() - lengthBefore;
    const list = typed >= 0 && (await ask());
    if (list) {
      // VS Code takes the ranges to be in the text as it was, and adds what has been typed since.
      for (const item of Array.isArray(list) ? list : list.items) {
        if (item.range instanceof vscode.Range) {
          item.range = item.range.with({ end: position.with({ character: Math.max(position.character, item.range.end.character - typed) }) });
        }
      }
      return list;
    }
  }
  return undefined;
}

/** Is false for a user who has turned off the lists that open unprompted. */
function wantsLists(document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration("editor", document).get("suggestOnTriggerCharacters", true);
}

/** Is true by default in JSON and YAML. VS Code's own opening is better, since typing cannot overtake it. */
function listsOpenInStrings(document: vscode.TextDocument): boolean {
  const strings = vscode.workspace.getConfiguration("editor", document).get<unknown>("quickSuggestions.strings");
  return strings === true || strings === "on";
}
