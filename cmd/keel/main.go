// Keel is a self-hosted personal AI agent.
package main

import (
	"os"

	"keel/internal/cli"
	"keel/internal/document"
	"keel/internal/sandbox"
	"keel/internal/script"
)

func main() {
	sandbox.Main()
	script.Main()
	document.Main()
	os.Exit(cli.Main())
}
