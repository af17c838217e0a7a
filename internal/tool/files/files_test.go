package files

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"keel/internal/tool"
	"keel/internal/tool/shell"
	"keel/internal/workspace/workspacetest"
)

var must = workspacetest.Must

func envWith(t testing.TB, files map[string]string) tool.Env {
	return tool.Env{Workspace: workspacetest.New(t, files)}
}

// said is what the model would read.
func said(result tool.Result, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Text
}

func expect(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got %.500q, want it to hold %q", got, part)
		}
	}
}

func utf16LE(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestDefinitionsStaySmall(t *testing.T) {
	specs, err := json.Marshal(tool.Kit{Core: append(Tools(), shell.New().Tools()...)}.Offer(t.Context(), nil))
	if err != nil || len(specs) > 3250 {
		t.Errorf("every request would carry %d bytes (%v): %s", len(specs), err, specs)
	}
}
