// Command bpc checks, builds, simulates and draws mlua-swarm Blueprints.
package main

import (
	"os"

	"github.com/bpc/bpc/internal/cli"
	"github.com/bpc/bpc/internal/pace"
)

func main() {
	pace.Collector()
	os.Exit(cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
