//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"keel/e2e/harness"
	"keel/internal/channel"
	"keel/internal/fakemodel"
	"keel/internal/journal"
)

// guarantee: logs-never-kill
func TestLosingALogEndsNothing(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	failing := func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "fail" {
			return fakemodel.Reply{Fail: fakemodel.Quota}
		}
		return echo(r)
	}
	t.Run("closed terminal", func(t *testing.T) {
		k, s, session := serve(t, failing)
		s.Stdout.Close()
		run := s.Ask(session, "fail")
		ends(t, s.Ask(session, "hi"), journal.Completed, "re: hi")
		contains(t, "the log file", k.Read(filepath.Join(k.Home, "logs", "keel.log")), "run failed", run.ID)
	})
	t.Run("full log disk", func(t *testing.T) {
		k := harness.New(t, failing)
		logs := filepath.Join(k.Home, "logs")
		if err := errors.Join(os.Mkdir(logs, 0o700), os.Symlink("/dev/full", filepath.Join(logs, "keel.log"))); err != nil {
			t.Fatal(err)
		}
		s := k.Serve()
		session := s.Session()
		s.Ask(session, "fail")
		ends(t, s.Ask(session, "hi"), journal.Completed, "re: hi")
		s.Stop()
		contains(t, "the terminal", s.Printed(), "run failed")
	})
	t.Run("rotation", func(t *testing.T) {
		k := harness.New(t, failing)
		k.Write(filepath.Join(k.Home, "logs", "keel.log"), strings.Repeat("x", 10<<20))
		k.Run("ask", "fail")
		equal(t, "log files", len(filesIn(t, filepath.Join(k.Home, "logs"))), 2)
	})
}

// guarantee: unreadable-is-not-absent
func TestASpoiltSettingsFileIsNamedAndLeftAlone(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	for _, name := range []string{"config.toml", "secrets.toml"} {
		for _, text := range []string{"key = \"unclosed", "\x00\x01\x02", strings.Repeat("# padding\n", 200_000)} {
			k, s, _ := serve(t, echo)
			path := filepath.Join(k.Home, name)
			k.Write(path, text)
			save := s.Do("POST /api/setup", object{"provider": "fake", "model": "m", "api_key": harness.Key})
			refused(t, save, http.StatusInternalServerError, path)
			s.Stop()

			for _, command := range [][]string{{"ask", "hi"}, {"serve", "--listen", "127.0.0.1:0"}} {
				exit := k.Run(command...)
				equal(t, "exit code", exit.Code, 2)
				contains(t, "stderr", exit.Stderr, path)
			}
			contains(t, "the doctor", k.Run("doctor").Stdout, "✗ config", path)
			equal(t, name+" is as it was", k.Read(path) == text, true)
		}
	}
}

// guarantee: unreadable-is-not-absent
func TestAFailedReadIsNotAnEmptyAnswer(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, session := serve(t, echo)
	run := s.Ask(session, "hi")
	if err := os.Symlink("loop", filepath.Join(k.Dir, "loop")); err != nil {
		t.Fatal(err)
	}
	refused(t, s.Do("GET /api/sessions/"+session+"/file?path=loop", nil), http.StatusInternalServerError, "loop")
	s.Stop()

	tamper(t, k, `UPDATE events SET body = '{' WHERE type IN ('reply', 'ended')`)
	s = k.Serve()
	refused(t, s.Do("GET /api/sessions/"+session+"/transcript", nil), http.StatusInternalServerError, "damaged")
	refused(t, s.Do("GET /api/runs/"+run.ID, nil), http.StatusInternalServerError, "damaged")
	refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "hi"}), http.StatusInternalServerError, "damaged")
	contains(t, "the stream", last(follow(t, s, session, 0).until(ofType("broken"))).Error, "damaged")
	equal(t, "deleting it", s.Do("DELETE /api/sessions/"+session, nil).Status, http.StatusNoContent)
	tamper(t, k, `DROP TABLE sessions; DROP TABLE projects`)
	for _, route := range []string{"GET /api/sessions", "GET /api/sessions/" + session, "GET /api/projects"} {
		refused(t, s.Do(route, nil), http.StatusInternalServerError, "keel.db")
	}
	s.Stop()

	database, junk := filepath.Join(k.Home, "keel.db"), strings.Repeat("not a database ", 1000)
	k.Write(database, junk)
	exit := k.Run("ask", "hi")
	equal(t, "exit code", exit.Code, 1)
	contains(t, "stderr", exit.Stderr, database)
	equal(t, "the file is as it was", k.Read(database) == junk, true)
}

func TestADatabaseFromANewerKeelIsRefused(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	k.Run("ask", "hi")
	tamper(t, k, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	contains(t, "stderr", k.Run("ask", "hi").Stderr, "upgrade Keel")
}

func TestConfigAsPeopleWriteIt(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	path := filepath.Join(k.Home, "config.toml")
	clean := k.Read(path)

	k.WriteConfig("\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"))
	equal(t, "as Notepad saves it", k.Run("ask", "hi").Stdout, "re: hi\n")

	k.WriteConfig("# mine\n\nmodell = \"fake/m\"\n")
	equal(t, "a typo", k.Run("ask", "hi"), harness.Exit{Code: 2, Stderr: "keel: " + path + ":3: unknown key \"modell\"; did you mean \"model\"?\n"})

	k.WriteConfig("language = \"zh\"\n" + clean)
	contains(t, "in Chinese", k.Run("doctor").Stdout, "设置")
}

func TestACommandGetsTheConfigAsItIsNow(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, _, _ := serve(t, echo)
	other := harness.Fake(t, fakemodel.Config{Script: steps(say("from the other"))})
	k.WriteConfig("model = \"other/m\"\n" + harness.Provider("other", other))
	equal(t, "after an edit", k.Run("ask", "hi").Stdout, "from the other\n")

	k.WriteConfig("model = ")
	equal(t, "after a bad edit", k.Run("ask", "hi").Stdout, "from the other\n")
	contains(t, "the doctor", k.Run("doctor").Stdout, "✗ config", "config.toml:1")
}

// guarantee: every-run-ends
func TestAFullDiskFailsTheRunAndCorruptsNothing(t *testing.T) {
	t.Parallel()
	hold, long := make(chan struct{}), strings.Repeat("long ", 20_000)
	k := harness.New(t, inOrder(say("before"), fakemodel.Reply{Text: long, Hold: hold}, say("after")))
	cmd := onSmallDisk(t, k, "serve", "--listen", "127.0.0.1:0")
	s := k.ServeWith(cmd)
	session := s.Session()
	s.Ask(session, "one")
	events := follow(t, s, session, 0)
	id := s.Send(session, "two")
	k.AwaitRequests(2)

	filler := fmt.Sprintf("/proc/%d/root%s/filler", cmd.Process.Pid, k.Home)
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		t.Fatalf("the disk is not full: %v", err)
	}
	close(hold)
	run := s.Await(id)
	ends(t, run, journal.Failed, long)
	contains(t, "the error", run.Error, "is full", "free some space")
	equal(t, "the transcript's word", s.Turns(session)[1].Error, run.Error)
	contains(t, "what followers hear", last(events.until(ofDelta(journal.DeltaStalled))).Error, "is full")
	refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "lost?"}), http.StatusInsufficientStorage, "is full")
	refused(t, s.Do("DELETE /api/sessions/"+session, nil), http.StatusInsufficientStorage, "is full")
	refused(t, s.Do("POST /api/blobs", noise(200)), http.StatusInsufficientStorage, "is full")

	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	ends(t, s.Ask(session, "three"), journal.Completed, "after")
	ends(t, s.Await(id), journal.Failed, long)
	equal(t, "inputs", inputs(s, session), []string{"one", "two", "three"})
	contains(t, "the doctor", s.Do("POST /api/doctor", nil).Body, `"name":"store","ok":true`)
}

func TestAskExitsWhenTheDiskFills(t *testing.T) {
	t.Parallel()
	k := harness.New(t, steps(bash("cat /dev/zero > $TMPDIR/filler")))
	exit := harness.Start(t, onSmallDisk(t, k, "ask", "go"))()
	equal(t, "exit code", exit.Code, 1)
	contains(t, "stderr", exit.Stderr, "is full", "will be resumed")
}

// onSmallDisk returns a command whose data directory is a disk of its own. Another
// command makes the database first, since the log that migrations leave would be room to write in.
func onSmallDisk(t *testing.T, k *harness.Keel, args ...string) *exec.Cmd {
	harness.OneMachine(t)
	t.Helper()
	if err := exec.Command("unshare", "-Urm", "mount", "-t", "tmpfs", "none", t.TempDir()).Run(); err != nil {
		t.Skipf("this machine cannot mount a small disk: %v", err)
	}
	cmd := k.Command(args...)
	cmd.Path, _ = exec.LookPath("unshare")
	cmd.Args = append([]string{"unshare", "-Urm", "sh", "-c", `config=$(cat "$KEEL_HOME/config.toml") &&
		mount -t tmpfs -o size=4m none "$KEEL_HOME" && echo "$config" > "$KEEL_HOME/config.toml" && "$0" approvals 2>/dev/null && exec "$0" "$@"`}, cmd.Args...)
	return cmd
}

// guarantee: cursor-moves-with-input
func TestAChatsMessageThatCannotBeStoredComesAgain(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	cmd := onSmallDisk(t, k, "serve", "--listen", "127.0.0.1:0")
	b := addBot(t, k, k.ServeWith(cmd))
	b.becomes("telegram", channel.Online)
	filler := fmt.Sprintf("/proc/%d/root%s/filler", cmd.Process.Pid, k.Home)
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		t.Fatalf("the disk is not full: %v", err)
	}
	b.say(b.owner, "kept")
	contains(t, "the account's error", b.becomes("telegram", channel.Retrying).Error, "is full")
	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	b.shows(b.owner, "re: kept")
	equal(t, "requests", len(k.Model.Requests()), 1)
}
