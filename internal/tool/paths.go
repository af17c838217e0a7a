package tool

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"keel/internal/workspace"
)

// withRealPaths takes the @ off each path among a call's arguments, which a model
// may have copied from a reference of the user's. So the rules judge, and the tool sees, only the real one.
func withRealPaths(ws workspace.Workspace, arguments string) string {
	var value any
	if !strings.Contains(arguments, `"@`) || json.Unmarshal([]byte(arguments), &value) != nil || !unrefer(ws, value) {
		return arguments
	}
	encoded, _ := json.Marshal(value) // It came from JSON.
	return string(encoded)
}

func unrefer(ws workspace.Workspace, value any) (changed bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			changed = unrefer(ws, item) || changed
		}
	case map[string]any:
		if path, _ := value["path"].(string); strings.HasPrefix(path, "@") {
			value["path"], changed = realPath(ws, path), true
		}
		for _, field := range value {
			changed = unrefer(ws, field) || changed
		}
	}
	return changed
}

func realPath(ws workspace.Workspace, path string) string {
	first, _, _ := strings.Cut(path, "/")
	if _, err := os.Lstat(filepath.Join(ws.Dir, first)); err == nil || path == "@" {
		return path
	}
	path, _ = ws.Referred(strings.Trim(path[1:], `"`))
	return path
}
