package ide

import (
	"path/filepath"
	"slices"
	"strings"
)

// files offers what is in the folder typed so far, wherever the engine would look for it.
func (c *completer) files(key string) []offer {
	typed := c.typed()
	folder := typed[:strings.LastIndexByte(typed, '/')+1]
	onlyFolders := key == "blueprint_ref_includes"
	if c.host.List == nil || strings.HasPrefix(folder, "/") || !onlyFolders && slices.Contains(strings.Split(folder, "/"), "..") {
		return nil
	}
	home := filepath.Dir(c.result.File.Name)
	roots := []string{home}
	if !onlyFolders {
		for _, include := range c.result.Blueprint.RefIncludes {
			if filepath.IsAbs(include.Text) {
				roots = append(roots, include.Text)
			} else {
				roots = append(roots, filepath.Join(home, include.Text))
			}
		}
		roots = append(roots, c.host.Includes...)
	}
	var files, folders []offer
	for _, root := range roots {
		for _, entry := range c.host.List(filepath.Join(root, filepath.FromSlash(folder))) {
			switch {
			case strings.HasPrefix(entry, ".") && !strings.HasPrefix(typed[len(folder):], "."):
			case strings.HasSuffix(entry, "/"):
				folders = append(folders, textOffer(CompletionFolder, folder+entry, "", ""))
			case key == "$file" || key == "$agent_md" && strings.EqualFold(filepath.Ext(entry), ".md"):
				files = append(files, textOffer(CompletionFile, folder+entry, "", ""))
			}
		}
	}
	return distinct(append(files, folders...))
}
