package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keel/internal/blob"
	"keel/internal/stamp"
	"keel/internal/workspace"
)

func TestALongFileIsHashedOnceUntilItChanges(t *testing.T) {
	text := strings.Repeat("line\n", budget)
	env := envWith(t, map[string]string{"long": text})
	path := filepath.Join(env.Workspace.Dir, "long")
	info, err := os.Stat(path)
	must(t, err)
	for stamp.MarkOf(info).Trusted(time.Now()) != stamp.MarkOf(info) {
		time.Sleep(5 * time.Millisecond)
	}
	look := func(want string) (hashed bool) {
		file, err := env.Workspace.Open("long")
		must(t, err)
		defer file.Close()
		h := newHashing(file)
		h.recall()
		result, err := read(t.Context(), env, readArgs{Path: "long", Offset: 2})
		if err != nil || result.Seen.Hash != blob.Hash([]byte(want)) {
			t.Errorf("the hash is %q (%v)", result.Seen.Hash, err)
		}
		return h.sum != nil
	}
	if !look(text) || look(text) {
		t.Error("only the first page should hash the file")
	}
	text = strings.ToUpper(text)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	look(text)
}

func TestAnEditCannotMakeAFileTooLargeToUndo(t *testing.T) {
	env, longer := envWith(t, map[string]string{"full": "x" + strings.Repeat("\n", workspace.MaxChange-1)}), "xy"
	expect(t, said(edit(t.Context(), env, editArgs{Path: "full", Old: "x", New: &longer})), "over 32 MB")
}

func BenchmarkReadAPageOf30MB(b *testing.B) {
	env := envWith(b, map[string]string{"long": strings.Repeat("some words in a line of a log\n", 1<<20)})
	for b.Loop() {
		_, err := read(b.Context(), env, readArgs{Path: "long"})
		must(b, err)
	}
}
