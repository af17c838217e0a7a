//go:build linux

package e2e

import (
	"net/http"
	"os"
	"testing"

	"keel/e2e/harness"
	"keel/internal/journal"
)

func gone(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); err == nil {
		t.Errorf("%s is still there", path)
	}
}

func TestUndoPutsBackWhatARunWrote(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	const original = "\ufeffone\r\ntwo\r\n"
	k.Write("notes", original)
	k.Write("empty", "")
	if err := os.Mkdir(k.Dir+"/kept", 0o700); err != nil {
		t.Fatal(err)
	}
	first := s.Ask(session, doing(
		"edit", object{"path": "notes", "old": "one", "new": "1"}, "edit", object{"path": "notes", "old": "two", "new": "2"},
		"write", object{"path": "kept/a/b/new", "content": "x"}, "write", object{"path": "kept/a/other", "content": "y"},
		"write", object{"path": "empty", "content": "full"}, "edit", object{"path": "notes", "old": "absent", "new": "3"},
	))
	decide(s, waiting(t, s, s.Send(session, doing("write", object{"path": "notes", "content": "second"}, "write", object{"path": "~/docs/out", "content": "z"}))), "once")
	talk := s.Ask(session, "thanks")
	refused(t, s.Do("POST /api/runs/"+talk.ID+"/undo", nil), http.StatusConflict, "no change left")
	refused(t, s.Do("POST /api/runs/"+first.ID+"/undo", nil), http.StatusConflict, "notes")
	refused(t, s.Do("POST /api/runs/"+session+"-9/undo", nil), http.StatusNotFound)

	s.Kill()
	contains(t, "keel undo", k.Run("undo").Stdout, "turn 2", "docs/out, notes")
	gone(t, k.User+"/docs")
	s = k.Serve()
	contains(t, "/undo", slash(s, session, "/undo").Text, "turn 1")
	equal(t, "the files", []string{k.Read("notes"), k.Read("empty")}, []string{original, ""})
	gone(t, k.Dir+"/kept/a")
	if err := os.Remove(k.Dir + "/kept"); err != nil {
		t.Errorf("the directory that was there before: %v", err)
	}
	refused(t, s.Do("POST /api/sessions/"+session+"/commands", object{"line": "/undo"}), http.StatusNotFound, "nothing to undo")
	equal(t, "the transcript", s.Turns(session)[0].Undone, []string{"empty", "kept/a/b/new", "kept/a/other", "notes"})
	s.Ask(session, "what now?")
	contains(t, "the model", said(last(k.Model.Requests())), "undid an earlier turn's changes to empty, kept/a/b/new")
}

func TestKeelUndoGoesBackThroughADirectorysSessions(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Write("f", "first")
	for _, prompt := range []string{writing("f", "second"), writing("f", "third"), "thanks"} {
		k.Run("ask", prompt)
	}
	for _, want := range []string{"second", "first"} {
		equal(t, "the exit code", k.Run("undo").Code, 0)
		equal(t, "the file", k.Read("f"), want)
	}
	contains(t, "one more", k.Run("undo").Stderr, "nothing to undo")
}

func TestUndoNeverOverwritesTheUser(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	k.Write("target", "new")
	var writes []any
	for _, name := range []string{"between", "changed", "deleted", "linked", "untouched"} {
		k.Write(name, "old")
		writes = append(writes, "write", object{"path": name, "content": "new"})
	}
	question := waiting(t, s, s.Send(session, doing(append(writes, "ask_user", object{"question": "?"},
		"bash", object{"command": "true"}, "read", object{"path": "between"}, "edit", object{"path": "between", "old": "new", "new": "newer"})...)))
	undo := "POST /api/runs/" + question.RunID + "/undo"
	refused(t, s.Do(undo, nil), http.StatusConflict, "in progress")
	k.Write("between", "new, and mine")
	decide(s, question, "deny")
	k.Write("changed", "mine")
	if os.Remove(k.Dir+"/deleted") != nil || os.Remove(k.Dir+"/linked") != nil || os.Symlink("target", k.Dir+"/linked") != nil {
		t.Fatal("cannot change the files")
	}

	refused(t, s.Do(undo, nil), http.StatusConflict, "Nothing was undone", "between, changed, deleted, linked")
	equal(t, "the file that could have been undone", k.Read("untouched"), "new")
	equal(t, "partly", harness.Call[journal.Undone](s, undo, object{"partly": true}),
		journal.Undone{Restored: []string{"untouched"}, Kept: []string{"between", "changed", "deleted", "linked"}})
	equal(t, "the files", []string{k.Read("untouched"), k.Read("between"), k.Read("changed"), k.Read("target")}, []string{"old", "newer, and mine", "mine", "new"})
	gone(t, k.Dir+"/deleted")
}
