package main

import (
	"net/url"
	"path/filepath"
	"time"
)

type object = map[string]any

// A server is a language server and how to give it the schema.
type server struct {
	name    string
	command []string
	// delay is how long it waits after an edit: validationDelayMs in its source,
	// at the version in package.json.
	delay time.Duration
	// settings are by section. They keep it from the network.
	settings object
}

func ours(dir string) server {
	return server{name: "bp-lsp", command: []string{filepath.Join(dir, "bp-lsp")}}
}

// fromNPM gives Node a larger stack: with its usual one, the JSON server's
// completion overflows on 1,000 steps.
func fromNPM(name string) []string {
	return []string{"node", "--stack-size=7000", filepath.Join("bench", "lsp", "node_modules", ".bin", name), "--stdio"}
}

func jsonServer(schema string) server {
	const name = "vscode-json-language-server"
	return server{name, fromNPM(name), 500 * time.Millisecond, object{"json": object{
		"validate": object{"enable": true},
		"schemas":  []object{{"fileMatch": []string{"*.bp.json"}, "url": schema}},
	}}}
}

func yamlServer(schema string) server {
	const name = "yaml-language-server"
	return server{name, fromNPM(name), 200 * time.Millisecond, object{"yaml": object{
		"validate":           true,
		"completion":         true,
		"schemas":            object{schema: "*.bp.yaml"},
		"schemaStore":        object{"enable": false},
		"kubernetesCRDStore": object{"enable": false},
	}}}
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}
