package agent

import (
	"keel/internal/snip"
	"keel/internal/workspace"
)

// ReadInstructions reads a Markdown file in a session's directory as AGENTS.md is
// read: through no link that leads out, and the same whichever system saved it.
func ReadInstructions(ws workspace.Workspace, path string) (string, error) {
	text, err := readUntrusted(ws, path)
	return snip.Newlines(text), err
}
