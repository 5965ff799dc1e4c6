package source

import (
	"fmt"
	"path/filepath"
	"strings"
)

// HintLevels is how many folders HintAbove looks in.
const HintLevels = 3

// HintAbove returns advice for a file that was not found, if one of its names is in a folder a little above dir; else "".
func HintAbove(files FS, dir string, names ...string) string {
	if files == nil {
		return ""
	}
	for levels, words := range [HintLevels]string{"one folder", "two folders", "three folders"} {
		folder := filepath.Join(dir, strings.Repeat("../", levels+1))
		for _, name := range names {
			if _, err := files.ReadFile(filepath.Join(folder, name), 0); err == nil {
				return fmt.Sprintf("it is %s up, as %q: list that folder under `include` in bpc.yaml, "+
					"where `.` is the folder of bpc.yaml itself",
					words, filepath.ToSlash(filepath.Join(folder, name)))
			}
		}
	}
	return ""
}
