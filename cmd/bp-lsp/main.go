// Command bp-lsp is the language server for mlua-swarm Blueprints.
package main

import (
	"os"

	"github.com/bpc/bpc/internal/lsp"
)

func main() {
	os.Exit(lsp.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
