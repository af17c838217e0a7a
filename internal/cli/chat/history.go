package chat

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"

	"github.com/natefinch/atomic"

	"keel/internal/command"
)

// The history keeps this many entries, and none that is longer than this.
const (
	historyEntries = 500
	historyBytes   = 16 << 10
)

// A history is what was typed, oldest first. Its file holds a JSON string to a
// line, so that several chats can append to it. It is a convenience: a file
// that cannot be read or written is not worth a word.
type history struct {
	path        string
	holdsSecret func(line string) bool
	entries     []string
	// at is the entry on show, or len(entries) for the draft.
	at    int
	draft string
}

func loadHistory(path string, holdsSecret func(string) bool) *history {
	h := &history{path: path, holdsSecret: holdsSecret}
	data, _ := os.ReadFile(path)
	lines := bytes.SplitAfter(data, []byte("\n"))
	if excess := len(lines) - 1 - historyEntries; excess > 0 {
		lines = lines[excess:]
		_ = atomic.WriteFile(path, bytes.NewReader(bytes.Join(lines, nil)))
	}
	for _, line := range lines {
		var entry string
		if json.Unmarshal(line, &entry) == nil {
			h.entries = append(h.entries, entry)
		}
	}
	h.rewind()
	return h
}

func (h *history) add(entry string) {
	if n := len(h.entries); strings.TrimSpace(entry) == "" || n > 0 && h.entries[n-1] == entry {
		return
	}
	if h.entries = append(h.entries, entry); len(entry) > historyBytes || isPrivate(entry) || h.holdsSecret(entry) {
		return
	}
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_ = json.NewEncoder(file).Encode(entry)
		file.Close()
	}
}

// isPrivate reports whether a line holds what must be in no file once the user deletes it elsewhere.
func isPrivate(line string) bool {
	name, _, _ := command.Parse(line)
	return name == "remember" || name == "memory" || name == "offrecord"
}

func (h *history) rewind() { h.at = len(h.entries) }

func (h *history) showing(text string) bool { return h.at < len(h.entries) && h.entries[h.at] == text }

// move returns a neighbouring entry. What was being typed comes after the last.
func (h *history) move(step int, current string) (text string, moved bool) {
	if h.at+step < 0 || h.at+step > len(h.entries) {
		return "", false
	}
	if h.at == len(h.entries) {
		h.draft = current
	}
	if h.at += step; h.at == len(h.entries) {
		return h.draft, true
	}
	return h.entries[h.at], true
}
