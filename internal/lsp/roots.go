package lsp

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/internal/vfs"
)

// rootsIn returns the roots of the workspace folders and of the open documents that may belong to a project.
func (w *workspace) rootsIn(s *state) []string {
	var folders []string
	w.locked(func() { folders = slices.Clone(w.folders) })
	var opened []string
	for _, b := range s.buffers {
		// A script in some folder is no reason to search all that lies below it.
		if b.isFile &&
			(b.role != otherFile || b.mayBeOurs() && (s.project.ConfigOf(b.name) != "" || vfs.IsWorkTree(s.project.Root(b.name)))) {
			opened = append(opened, filepath.Dir(b.name))
		}
	}
	slices.Sort(opened)
	var roots, resolved []string
	for _, folder := range slices.Concat(folders, opened) {
		if root := s.project.RootOfFolder(folder); !slices.Contains(resolved, root) {
			roots, resolved = append(roots, nameFrom(folder, root)), append(resolved, root)
		}
	}
	return roots
}

// nameFrom names a root as the editor names a folder in it, which may be through a link.
func nameFrom(folder, root string) string {
	for ; vfs.Resolve(vfs.Disk{}, folder) != root; folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) {
			return root
		}
	}
	return folder
}

// workingFolders returns the editor's folders. Without any, the folder that it was started in stands for them,
// as in a terminal; but not the home folder or the top, where a desktop starts every program.
func workingFolders(folders []string) []string {
	cwd, err := os.Getwd()
	home, _ := os.UserHomeDir() // there need be none
	if len(folders) > 0 || err != nil || cwd == home || cwd == filepath.Dir(cwd) {
		return folders
	}
	return []string{cwd}
}
