//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
)

// guarantee: one-owner
func TestASecondOwnerIsRefused(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	second := k.Run("serve", "--listen", "127.0.0.1:0")
	equal(t, "exit code", second.Code, 73)
	contains(t, "stderr", second.Stderr, fmt.Sprintf("keel serve (pid %d)", s.Cmd.Process.Pid), k.Home)
	ends(t, s.Ask(session, "hi"), journal.Completed, "re: hi")
}

// A child that a killed owner was starting holds the lock a moment longer.
func TestARestartOutwaitsALingeringLock(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	lock := flock.New(filepath.Join(k.Home, "lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(200*time.Millisecond, func() { _ = lock.Unlock() })
	s := k.Serve()
	ends(t, s.Ask(s.Session(), "hi"), journal.Completed, "re: hi")
}

// guarantee: one-owner
func TestALockThatCannotBeCheckedCountsAsHeld(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	k.Write(filepath.Join(k.Home, "lock", "in the way"), "")
	for _, command := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"ask", "hi"}} {
		exit := k.Run(command...)
		equal(t, "exit code", exit.Code, 73)
		contains(t, "stderr", exit.Stderr, "counts as held")
	}
	equal(t, "the database", k.Read(filepath.Join(k.Home, "keel.db")), "")
}

// guarantee: one-owner
func TestAnOwnerWhoseLockIsGoneStops(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	for _, replace := range []bool{false, true} {
		k, s, session := serve(t, steps(bash("echo x >> begun; sleep 305"), say("ok")))
		run := s.Send(session, "go")
		awaitBegun(t, k)
		if err := os.Remove(filepath.Join(k.Home, "lock")); err != nil {
			t.Fatal(err)
		}
		var next *harness.Server
		if replace {
			next = k.Serve()
		}
		equal(t, "exit code", s.Wait(), 1)
		equal(t, "processes", harness.ProcessesIn(k.Dir, "305"), 0)
		if replace {
			ends(t, next.Await(run), journal.Completed, "ok")
			equal(t, "effects", k.Read("begun"), "x\n")
			equal(t, "the new owner's socket", k.Run("doctor").Code, 0)
		}
	}
}

// guarantee: one-owner
func TestAStaleWriterIsRefused(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	for _, takeover := range []string{`UPDATE owner SET epoch = epoch + 1`, `UPDATE sessions SET seq = seq + 1`} {
		k, s, session := serve(t, echo)
		tamper(t, k, takeover)
		refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "hi"}), http.StatusInternalServerError, "taken over")
		equal(t, "turns", len(s.Turns(session)), 0)
		equal(t, "requests", len(k.Model.Requests()), 0)
	}
}

func TestSeveralAsksShareATemporaryOwner(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		return steps(bash("echo "+words(r)+" >> log"), echo(r))(r)
	})
	var want []string
	for round := range 3 {
		var waits []func() harness.Exit
		for i := range 8 {
			want = append(want, fmt.Sprintf("m%d.%d", round, i))
			waits = append(waits, harness.Start(t, k.Command("ask", last(want))))
		}
		for i, wait := range waits {
			if exit := wait(); exit.Code != 0 || exit.Stdout != "re: "+want[round*8+i]+"\n" {
				t.Errorf("ask %d: %+v", i, exit)
			}
		}
	}
	slices.Sort(want)
	equal(t, "effects", slices.Sorted(strings.FieldsSeq(k.Read("log"))), want)
}

func TestAClientOutlivesItsOwnerAndResumesOnlyItsOwnSession(t *testing.T) {
	t.Parallel()
	never := fakemodel.Reply{Hold: make(chan struct{})}
	k, s, session := serve(t, inOrder(never, never, say("ok")))
	s.Send(session, "somebody else's")
	k.AwaitRequests(1)
	ask := harness.Start(t, k.Command("ask", "mine"))
	k.AwaitRequests(2)
	s.Kill()

	exit := ask()
	equal(t, "how it ended", []any{exit.Code, exit.Stdout}, []any{0, "ok\n"})
	equal(t, "requests", len(k.Model.Requests()), 3)
	equal(t, "the last", words(last(k.Model.Requests())), "mine")
}

func TestAllWhoAskAtOnceGetOneToken(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.Bare(t)
	k.Env = append(k.Env, "KEEL_TOKEN=")
	var waits []func() harness.Exit
	for range 8 {
		waits = append(waits, harness.Start(t, k.Command("token")))
	}
	for _, wait := range waits {
		equal(t, "the token", wait(), harness.Exit{Stdout: k.Run("token").Stdout})
	}
}

// guarantee: home-holds-everything
func TestEverythingLivesInTheHome(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, steps(bash("seq 100000; mktemp").Call("edit", object{"path": "mine.txt", "old": "a", "new": "b"}), say("ok")))
	root, config := filepath.Dir(k.Home), k.Read(filepath.Join(k.Home, "config.toml"))
	k.Home = filepath.Join(root, "an odd? #100% "+strings.Repeat("long", 30))
	k.WriteConfig(config)
	decoys := []string{".env", "config.toml", ".keel/config.toml", "keel.toml"}
	for _, name := range decoys {
		k.Write(name, "KEEL_HOME=elsewhere\nnot [valid")
	}
	k.Write("mine.txt", "a")
	k.Write(filepath.Join(root, "tmp", "empty"), "")
	k.Env = append(k.Env, "KEEL_HOME="+k.Home, "KEEL_TOKEN=", "TMPDIR="+root+"/tmp")
	outside := func() []string {
		return slices.DeleteFunc(filesIn(t, root), func(name string) bool { return strings.HasPrefix(name, "an odd") })
	}
	before := outside()

	for _, command := range [][]string{{"ask", "go"}, {"doctor"}, {"token"}} {
		if exit := k.Run(command...); exit.Code != 0 {
			t.Errorf("%v: %+v", command, exit)
		}
	}
	k.Serve().Stop()
	equal(t, "files outside", outside(), before)
	contains(t, "files inside", strings.Join(filesIn(t, k.Home), " "), "keel.db", "blobs/", "files/", "scratch/", "token")
	for _, name := range []string{"keel.db", "token", "blobs", "run"} {
		if info, err := os.Stat(filepath.Join(k.Home, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others can open %s: %v", name, err)
		}
	}

	k.Env = append(k.Env, "KEEL_HOME=")
	k.Run("token")
	equal(t, "a token in the default home", k.Read(filepath.Join(k.User, ".keel", "token")) != "", true)
}
