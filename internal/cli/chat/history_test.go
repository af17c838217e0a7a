package chat

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHistoryFileStaysBoundedAndPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	harmless := func(string) bool { return false }
	h := loadHistory(path, harmless)
	for i := range historyEntries + 10 {
		h.add(fmt.Sprintf("entry\n%d", i))
	}
	h.add(strings.Repeat("x", historyBytes+1))

	loadHistory(path, harmless)
	data, _ := os.ReadFile(path)
	if lines := strings.Count(string(data), "\n"); lines != historyEntries {
		t.Errorf("the file holds %d lines", lines)
	}
	if first := loadHistory(path, harmless).entries[0]; first != "entry\n10" {
		t.Errorf("the oldest entry is %q", first)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}
