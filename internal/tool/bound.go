package tool

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"keel/internal/blob"
	"keel/internal/snip"
	"keel/internal/workspace"
)

// MaxResult is the most bytes of text that a receipt holds.
const MaxResult = 32 << 10

// bound returns text that fits [MaxResult]. Longer text keeps its head and its
// tail, and goes whole to a file that the model can read, whose name it returns too.
func bound(ws workspace.Workspace, text string) (_, saved string) {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) <= MaxResult {
		return text, ""
	}
	where, saved := spill(ws, text)
	gap := fmt.Sprintf("\n\n[Cut: the result has %d bytes in %d lines. %s]\n\n", len(text), strings.Count(text, "\n")+1, where)
	return snip.Ends(text, MaxResult, gap), saved
}

// spill saves text for the session, and tells the model where.
func spill(ws workspace.Workspace, text string) (where, name string) {
	name = blob.Hash([]byte(text))[:16] + ".txt"
	path := filepath.Join(ws.Files, name)
	err := os.MkdirAll(ws.Files, 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		_ = os.Remove(path) // Half a file helps nobody, least of all on a full disk.
		return fmt.Sprintf("It could not be saved: %v.", err), name
	}
	return "Read or grep all of it in " + path, name
}

// Lines joins the parts that are not empty, each starting on a line of its own.
func Lines(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(part)
	}
	return text.String()
}
