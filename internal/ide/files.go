package ide

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/link"
	"github.com/bpc/bpc/internal/project"
)

// files offers what is in the folder typed so far, wherever the engine would look for it.
func (c *completer) files(key string) []offer {
	typed := c.typed()
	folder := typed[:strings.LastIndexByte(typed, '/')+1]
	onlyFolders := key == "blueprint_ref_includes"
	if c.host.List == nil || strings.HasPrefix(folder, "/") || !onlyFolders && slices.Contains(strings.Split(folder, "/"), "..") {
		return nil
	}
	roots := c.referenceRoots()
	if onlyFolders {
		roots = roots[:1]
	}
	var files, folders []offer
	for _, root := range roots {
		for _, entry := range c.host.List(filepath.Join(root, filepath.FromSlash(folder))) {
			switch {
			case strings.HasPrefix(entry, ".") && !strings.HasPrefix(typed[len(folder):], "."):
			case strings.HasSuffix(entry, "/"):
				folders = append(folders, textOffer(CompletionFolder, folder+entry, "", ""))
			case key == "$file" || key == "$agent_md" && project.IsMarkdown(entry):
				files = append(files, textOffer(CompletionFile, folder+entry, "", ""))
			}
		}
	}
	return distinct(append(files, folders...))
}

// referenceRoots returns the folders in which a file reference is looked for, the Blueprint's own first.
func (v *View) referenceRoots() []string {
	return link.Folders(v.result.File.Name, v.result.Value, v.host.Includes)
}
