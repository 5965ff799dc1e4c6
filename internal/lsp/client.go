package lsp

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/version"
)

// A client is what the editor said of itself.
type client struct {
	// folders are its workspace folders at the start, and firstFolder is where documents that are no file are taken to lie.
	folders     []string
	firstFolder string

	relatedInformation               bool
	snippets, markdownInCompletion   bool
	markdownInHover                  bool
	documentChanges, createsFiles    bool
	watchesFiles, progress           bool
	nestedSymbols                    bool
	actionLiterals, preferredActions bool
	applyEdit, prepareRename         bool
	// folderKind is the one kind of completion that we use and not every editor knows.
	folderKind bool
	// suggestCommand is the editor's command that opens the list of completions, if it has named one.
	suggestCommand string
}

// readClient reads the parameters of initialize. In glsp's type every level is
// a pointer; here what is left out is simply false.
func readClient(params json.RawMessage) (*client, error) {
	var p struct {
		RootURI               string
		WorkspaceFolders      []protocol.WorkspaceFolder
		InitializationOptions struct{ SuggestCommand string }
		Capabilities          struct {
			Workspace struct {
				ApplyEdit     bool
				WorkspaceEdit struct {
					DocumentChanges    bool
					ResourceOperations []string
				}
				DidChangeWatchedFiles struct{ DynamicRegistration bool }
			}
			Window       struct{ WorkDoneProgress bool }
			TextDocument struct {
				PublishDiagnostics struct{ RelatedInformation bool }
				Completion         struct {
					CompletionItem struct {
						SnippetSupport      bool
						DocumentationFormat []protocol.MarkupKind
					}
					CompletionItemKind struct{ ValueSet []protocol.CompletionItemKind }
				}
				Hover          struct{ ContentFormat []protocol.MarkupKind }
				DocumentSymbol struct {
					HierarchicalDocumentSymbolSupport bool
				}
				CodeAction struct {
					CodeActionLiteralSupport *struct{}
					IsPreferredSupport       bool
				}
				Rename struct{ PrepareSupport bool }
			}
		}
	}
	// Editors scripted in Lua send [] for an empty object; Unmarshal reads on past that.
	err := json.Unmarshal(params, &p)
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || typeErr.Field == "") {
		return nil, err
	}
	if len(p.WorkspaceFolders) == 0 {
		p.WorkspaceFolders = []protocol.WorkspaceFolder{{URI: p.RootURI}}
	}
	folders := folderPaths(p.WorkspaceFolders)
	firstFolder, _ := filepath.Abs(cmp.Or(cmp.Or(folders...), "."))
	workspace, text := p.Capabilities.Workspace, p.Capabilities.TextDocument
	return &client{
		folders:              folders,
		firstFolder:          firstFolder,
		createsFiles:         slices.Contains(workspace.WorkspaceEdit.ResourceOperations, "create"),
		watchesFiles:         workspace.DidChangeWatchedFiles.DynamicRegistration,
		progress:             p.Capabilities.Window.WorkDoneProgress,
		suggestCommand:       p.InitializationOptions.SuggestCommand,
		relatedInformation:   text.PublishDiagnostics.RelatedInformation,
		snippets:             text.Completion.CompletionItem.SnippetSupport,
		markdownInCompletion: prefersMarkdown(text.Completion.CompletionItem.DocumentationFormat),
		markdownInHover:      prefersMarkdown(text.Hover.ContentFormat),
		// Neovim declares only ResourceOperations.
		documentChanges:  workspace.WorkspaceEdit.DocumentChanges || len(workspace.WorkspaceEdit.ResourceOperations) > 0,
		nestedSymbols:    text.DocumentSymbol.HierarchicalDocumentSymbolSupport,
		actionLiterals:   text.CodeAction.CodeActionLiteralSupport != nil,
		preferredActions: text.CodeAction.IsPreferredSupport,
		applyEdit:        workspace.ApplyEdit,
		prepareRename:    text.Rename.PrepareSupport,
		folderKind:       slices.Contains(text.Completion.CompletionItemKind.ValueSet, protocol.CompletionItemKindFolder),
	}, nil
}

func folderPaths(folders []protocol.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if path, ok := pathOf(folder.URI); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

func prefersMarkdown(formats []protocol.MarkupKind) bool {
	return slices.Index(formats, protocol.MarkupKindMarkdown) == 0
}

type initializeResult struct {
	Capabilities serverCapabilities                  `json:"capabilities"`
	ServerInfo   protocol.InitializeResultServerInfo `json:"serverInfo"`
}

// serverCapabilities adds those of protocol 3.17 to glsp's.
type serverCapabilities struct {
	protocol.ServerCapabilities
	InlayHintProvider bool `json:"inlayHintProvider"`
}

// offer returns what the server can do for this editor.
func (c *client) offer() initializeResult {
	var caps serverCapabilities
	caps.TextDocumentSync = protocol.TextDocumentSyncOptions{
		OpenClose: new(true),
		Change:    new(protocol.TextDocumentSyncKindIncremental),
		Save:      true,
	}
	caps.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: ide.TriggerCharacters}
	caps.HoverProvider = true
	caps.DefinitionProvider = true
	caps.ReferencesProvider = true
	caps.DocumentHighlightProvider = true
	caps.DocumentSymbolProvider = true
	caps.DocumentLinkProvider = &protocol.DocumentLinkOptions{}
	caps.InlayHintProvider = true
	caps.WorkspaceSymbolProvider = true
	// An editor that is told this starts no second server for another folder.
	caps.Workspace = &protocol.ServerCapabilitiesWorkspace{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
		Supported: new(true), ChangeNotifications: &protocol.BoolOrString{Value: true},
	}}
	caps.RenameProvider = true
	if c.prepareRename {
		caps.RenameProvider = protocol.RenameOptions{PrepareProvider: new(true)}
	}
	switch {
	case c.actionLiterals:
		caps.CodeActionProvider = protocol.CodeActionOptions{CodeActionKinds: []string{protocol.CodeActionKindQuickFix, kindFixAll}}
	case c.applyEdit:
		caps.CodeActionProvider = true
		caps.ExecuteCommandProvider = &protocol.ExecuteCommandOptions{Commands: []string{commandApply}}
	}
	return initializeResult{caps, protocol.InitializeResultServerInfo{Name: "bp-lsp", Version: new(version.String())}}
}
