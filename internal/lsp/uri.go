package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
)

// pathOf returns the one path that every spelling of a file URI stands for.
func pathOf(uri string) (path string, ok bool) {
	scheme, rest, _ := strings.Cut(uri, ":")
	if !strings.EqualFold(scheme, "file") {
		return "", false
	}
	// url.Parse would refuse or cut short the names that some editors leave unescaped.
	if unescaped, err := url.PathUnescape(rest); err == nil {
		rest = unescaped
	}
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		if host, tail, _ := strings.Cut(after, "/"); host == "" || host == "localhost" {
			rest = "/" + tail
		} else if isDrive(host) {
			rest = "/" + after
		}
	}
	if drive, tail, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/"); isDrive(drive) {
		rest = strings.ToUpper(drive) + "/" + tail
		if filepath.VolumeName(rest) == "" {
			rest = "/" + rest
		}
	}
	return filepath.Clean(rest), true
}

func isDrive(s string) bool {
	return len(s) == 2 && s[1] == ':' && 'a' <= s[0]|0x20 && s[0]|0x20 <= 'z'
}

// keyOf identifies a document: by its path, or else by its URI.
func keyOf(uri string) string {
	if path, ok := pathOf(uri); ok {
		return path
	}
	return uri
}

// uriOf returns the URI of a file. The folders that it shares with the URI
// beside keep the editor's spelling.
func uriOf(path, beside string) string {
	for {
		beside = beside[:max(0, strings.LastIndexByte(beside, '/'))]
		folder, ok := pathOf(beside)
		if !ok || strings.Count(beside, "/") < 3 {
			break
		}
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return beside + "/" + escape(relative)
		}
	}
	escaped := escape(path)
	if strings.HasPrefix(escaped, "//") { // a Windows share
		return "file:" + escaped
	}
	return "file:///" + strings.TrimPrefix(escaped, "/")
}

func escape(path string) string {
	return (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
}
