// Keel is a self-hosted personal AI agent.
package main

import (
	"os"

	"keel/internal/cli"
	"keel/internal/document"
	"keel/internal/miniapp/bundle"
	"keel/internal/miniapp/runner"
	"keel/internal/sandbox"
	"keel/internal/script"
)

func main() {
	sandbox.Main()
	script.Main()
	document.Main()
	bundle.Main()
	runner.Main()
	os.Exit(cli.Main())
}
