// Keel is a self-hosted personal AI agent.
package main

import (
	"os"

	"keel/internal/cli"
	"keel/internal/sandbox"
)

func main() {
	sandbox.Main()
	os.Exit(cli.Main())
}
