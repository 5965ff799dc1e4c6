// Command bp-mcp serves bpc's commands to coding agents, over the Model Context Protocol.
package main

import (
	"os"

	"github.com/bpc/bpc/internal/mcp"
)

func main() {
	os.Exit(mcp.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
