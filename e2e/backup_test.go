//go:build linux

package e2e

import (
	"archive/zip"
	"database/sql"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"keel/e2e/harness"
	"keel/internal/attachment"
	"keel/internal/journal"
	"keel/internal/miniapp"
)

// backedUp makes a backup, and returns its path.
func backedUp(t *testing.T, k *harness.Keel, flags ...string) string {
	harness.OneMachine(t)
	t.Helper()
	path := filepath.Join(t.TempDir(), "keel.zip")
	exits(t, k.Run(append([]string{"backup", path}, flags...)...), 0, "Backed up to")
	return path
}

func exits(t *testing.T, exit harness.Exit, code int, saying ...string) {
	t.Helper()
	if exit.Code != code {
		t.Fatalf("it exited with %d, not %d: %s%s", exit.Code, code, exit.Stdout, exit.Stderr)
	}
	contains(t, "what it printed", exit.Stdout+exit.Stderr, saying...)
}

// unzipped returns an archive's files by their names.
func unzipped(t *testing.T, path string) map[string]string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	return contentsOf(t, archive)
}

func contentsOf(t *testing.T, dir fs.FS) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, err := fs.ReadFile(dir, name)
			files[name] = string(content)
			return err
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func callApp(s *harness.Server, route string, arguments object) string {
	return fmt.Sprint(harness.Call[miniapp.Returned](s, "POST /api/apps/"+route, arguments))
}

func TestABackupTakenUnderLoadRestoresElsewhere(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, _ := serve(t, obedient)
	inHome := startedIn(s, object{}).ID
	s.Ask(inHome, doing("write", object{"path": "notes/plan.txt", "content": "the plan"}))
	upload := harness.Call[attachment.Upload](s, "POST /api/uploads?name=a.txt", []byte("an attachment"))
	s.Await(s.Post(inHome, object{"id": "m", "text": "see", "uploads": []any{upload}}))
	memorise(s, "Tea, never coffee")
	job := automate(s, object{"text": "Water the plants"})
	writeSkill(k, k.Home+"/skills/brew", "Tea: how.", "BODY")
	exits(t, k.Run("app", "new", "tally"), 0)
	exits(t, k.Run("app", "install", "--yes", "tally"), 0)
	k.Write(k.Home+"/workspace/run.sh", "#!/bin/sh")
	k.Write("outside", "not Keel's")
	equal(t, "a mode and a link", fmt.Sprint(os.Chmod(k.Home+"/workspace/run.sh", 0o755), os.Symlink(k.Dir+"/outside", k.Home+"/workspace/link")), "<nil> <nil>")

	var load sync.WaitGroup
	var stop atomic.Bool
	var done [4]atomic.Int32
	sessions := []string{s.Session(), s.Session(), s.Session()}
	for i := range done {
		load.Go(func() {
			for ; !stop.Load(); done[i].Add(1) {
				if text := fmt.Sprint("item ", done[i].Load(), "."); i < len(sessions) {
					s.Ask(sessions[i], text)
				} else {
					callApp(s, "todo/tools/add", object{"text": strings.ReplaceAll(text, " ", "-")})
				}
			}
		})
	}
	var before [len(done)]int
	for i := range done {
		harness.Eventually(t, "there is load", func() bool { before[i] = int(done[i].Load()); return before[i] >= 5 })
	}
	archive := backedUp(t, k, "--secrets")
	stop.Store(true)
	load.Wait()
	s.Kill()
	equal(t, "losing the old directory", os.RemoveAll(k.Home), nil)

	there := harness.Bare(t)
	exits(t, there.Run("restore", archive), 0, "Restored "+there.Home)
	s = there.Serve()
	for i, session := range sessions {
		for turn := range before[i] {
			ends(t, s.Await(fmt.Sprint(session, "-", turn+1)), journal.Completed, fmt.Sprint("re: item ", turn, "."))
		}
		ends(t, s.Ask(session, "again"), journal.Completed, "re: again")
	}
	for _, text := range []string{"item-0.", "item-4."} {
		contains(t, "the app's data", callApp(s, "todo/tools/list", object{"containing": text}), text)
	}
	contains(t, "the apps", there.Run("app", "list").Stdout, "tally")
	exits(t, there.Run("app", "call", "tally", "list"), 0)
	equal(t, "the memories", shelvedTexts(s, ""), []string{"Tea, never coffee"})
	equal(t, "the automation", fire(t, s, job).Status, "completed")
	contains(t, "the skills", there.Run("skill", "list").Stdout, "brew")
	contains(t, "a file", s.Ask(inHome, doing("read", object{"path": "notes/plan.txt"})).Answer, "the plan")
	equal(t, "the upload", s.Do("GET /api/blobs/"+upload.Hash, nil).Body, "an attachment")
	script, _ := os.Stat(there.Home + "/workspace/run.sh")
	equal(t, "a mode", script.Mode(), 0o755)
	target, _ := os.Readlink(there.Home + "/workspace/link")
	equal(t, "a link", target, k.Dir+"/outside")
	equal(t, "what it led to", there.Traces("not Keel's"), nil)
	equal(t, "a search", len(textsFound(s, "again")) > 0, true)
}

func TestARestoredKeelRepeatsNothingThatWasInProgress(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, session := serve(t, obedient)
	run := s.Send(session, doing("bash", object{"command": "echo x >> begun; sleep 600"}, "bash", object{"command": "echo x >> second"}))
	awaitBegun(t, k)
	s.Send(session, doing("bash", object{"command": "echo x >> queued"}))
	asking := s.Session()
	approval := waiting(t, s, s.Send(asking, onHost("echo approved")))
	archive := backedUp(t, k, "--secrets")
	s.Kill()

	there := harness.Bare(t)
	exits(t, there.Run("restore", archive), 0)
	s = there.Serve()
	stopped := s.Await(run)
	equal(t, "the run", stopped.Status, journal.Stopped)
	contains(t, "why", stopped.Error, "when the backup was made")
	ends(t, s.Ask(session, "hello"), journal.Completed, "re: hello")
	equal(t, "its effects", k.Read("begun")+k.Read("queued"), "x\n")
	contains(t, "what waited", decide(s, approval, "once").Answer, "approved")
}

func TestABackupHoldsSecretsOnlyOnRequest(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, session := serve(t, echo)
	k.WriteConfig(k.Read(k.Home+"/config.toml") + "# api_key = \"sk-an-old-key-1234567890\"\n[providers.other]\nbase_url = \"http://127.0.0.1:1\"\napi_key = \"secret:OTHER\"\n")
	s.Do("PUT /api/secrets/OTHER", object{"value": "another-key-12345"})
	s.Do("PUT /api/secrets/UNUSED", object{"value": "an-unused-key-12345"})
	s.Ask(session, "hello")
	keys := []string{harness.Key, "sk-an-old-key", "another-key", "an-unused-key"}
	plain := backedUp(t, k)
	omits(t, "a backup", fmt.Sprint(unzipped(t, plain)), keys...)
	contains(t, "one with secrets", fmt.Sprint(unzipped(t, backedUp(t, k, "--secrets"))), keys...)
	k.Write("download.zip", s.Do("GET /api/backup", nil).Body)
	omits(t, "a download", fmt.Sprint(unzipped(t, k.Dir+"/download.zip")), keys...)
	refused(t, s.Do("GET /api/backup?secrets=true", nil), http.StatusForbidden, "keel backup --secrets")

	there := harness.Bare(t)
	exits(t, there.Run("restore", k.Dir+"/download.zip"), 0, "keel secret set NAME`: OTHER, providers.fake.api_key\n")
	set := there.Command("secret", "set", "providers.fake.api_key")
	set.Stdin = strings.NewReader(harness.Key)
	exits(t, harness.Start(t, set)(), 0)
	exits(t, there.Run("ask", "hello"), 0, "re: hello")

	s.Stop()
	exits(t, k.Run("restore", "--force", plain), 0)
	exits(t, k.Run("ask", "hello"), 0, "re: hello")
	contains(t, "the secrets that were there", k.Read(k.Home+"/secrets.toml"), "another-key")
}

func TestKeysInListsCommentsAndCopiesAreWithheld(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	k.Configure(`[providers.two]
base_url = "http://127.0.0.1:1"
api_keys = ["hush-first-key", "hush-second-key"]
# api_keys = ["hush-older-key", 'hush-oldest-key']
# headers = { "X-Title" = "a title", Authorization = "Bearer hush-old-header" }
[providers.gateway]
base_url = "http://me:hush-gateway@127.0.0.1:1/v1"
[browser]
attach = "ws://127.0.0.1:1/?token=hush-browser"
[channels.telegram]
disabled = true
base_url = "http://me:hush-password@127.0.0.1:1"
[mcp.notes]
url = "http://127.0.0.1:1"
disabled = true
headers = { Authorization = "Bearer ${secret:NOTES}" }
`)
	k.Run("ask", "hello")
	for _, name := range []string{"config.toml.bak", ".secrets.toml.swp", "config.old.toml", ".env", "service.json", "moving-in/1/copy"} {
		k.Write(filepath.Join(k.Home, name), "hush")
	}
	archive := backedUp(t, k)
	omits(t, "a backup", fmt.Sprint(unzipped(t, archive)), "hush")
	contains(t, "its config", unzipped(t, archive)["config.toml"], "a title")

	exits(t, k.Run("restore", "--force", archive), 0, "NAME`: NOTES\n", "a key was left out")
	exits(t, k.Run("ask", "again"), 0, "re: again")
	contains(t, "the keys that were there", k.Read(k.Home+"/secrets.toml"), "hush-first-key", "hush-second-key")
	equal(t, "the service's variables", k.Read(k.Home+"/service.json"), "hush")
}

func TestABadArchiveRestoresNothing(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	k.Run("ask", "hello")
	path := backedUp(t, k)
	whole := k.Read(path)
	changed := func(name string, edit func(string) string) string {
		files := unzipped(t, path)
		files["keel-backup.json"] = fmt.Sprintf(`{"files": %d}`, len(files)-1) // Its folders are gone.
		files[name] = edit(files[name])
		var pairs []string
		for name, content := range files {
			pairs = append(pairs, name, content)
		}
		return zipped(pairs...)
	}
	outside := zipped("keel-backup.json", `{"files": 1}`, "../escaped", "x")
	for cause, archive := range map[string]string{
		"cut short":            whole[:len(whole)-30],
		"is not a backup":      "PK and some text",
		"no keel-backup.json":  zipped("keel.db", "x"),
		"keel.db":              whole[:200] + "damage" + whole[206:],
		"is damaged":           whole[:200] + whole[300:],
		"should have":          changed("more", func(string) string { return "" }),
		"It has no database":   zipped("keel-backup.json", "{}"),
		"Nothing was restored": changed("keel.db", func(db string) string { return db[:4096] + strings.Repeat("x", 8192) + db[3*4096:] }),
		"../escaped":           outside,
		"A newer Keel (v99)":   changed("keel-backup.json", func(m string) string { return m[:len(m)-1] + `,"schema":9999,"keel":"v99"}` }),
	} {
		k.Write("bad.zip", archive)
		was := contentsOf(t, os.DirFS(filepath.Dir(k.Home)))
		exit := k.Run("restore", "--force", "bad.zip")
		contains(t, "the refusal", exit.Stderr, cause)
		equal(t, "a failure for "+cause, exit.Code != 0, true)
		equal(t, "nothing changed for "+cause, contentsOf(t, os.DirFS(filepath.Dir(k.Home))), was)
	}
}

func TestRestoringOverDataNeedsAFlagAndKeepsIt(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	k.Run("ask", "before")
	archive := backedUp(t, k, "--secrets")
	k.Run("ask", "after")
	exits(t, k.Run("restore", archive), 1, "--force")
	s := k.Serve()
	exits(t, k.Run("restore", "--force", archive), 73)
	s.Stop()

	exits(t, k.Run("restore", "--force", archive), 0, "is now in "+k.Home+".before-")
	omits(t, "the sessions", k.Run("session", "list").Stdout, "after")
	kept, _ := filepath.Glob(k.Home + ".before-*")
	k.Env = append(k.Env, "KEEL_HOME="+kept[0])
	contains(t, "those that were kept", k.Run("session", "list").Stdout, "before", "after")
}

func TestABackupReplacesOnlyABackup(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	exits(t, k.Run("backup", "a.zip"), 2, "no data to back up")
	k.Run("ask", "hello")
	k.Write("thesis.docx", "years of work")
	exits(t, k.Run("backup", "thesis.docx"), 2, "not a backup to replace")
	exits(t, k.Run("backup", k.Home+"/workspace/a.zip"), 2, "outside the data directory")
	exits(t, k.Run("backup", "nowhere/a.zip"), 2, "nowhere")
	exits(t, k.Run("backup", backedUp(t, k)), 0)
	piped, path := k.Run("backup", "-"), filepath.Join(t.TempDir(), "piped.zip")
	contains(t, "stderr", piped.Stderr, "Backed up")
	k.Write(path, piped.Stdout)
	exits(t, k.Run("restore", "--force", path), 0)
	exits(t, k.Run("restore", "-"), 2, "save it as a file")
	equal(t, "the files", contentsOf(t, os.DirFS(k.Dir)), map[string]string{"thesis.docx": "years of work"})
}

func TestAnInterruptedBackupSaysSoAndLeavesNothing(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	equal(t, "suspending the server", k.Serve().Cmd.Process.Signal(syscall.SIGSTOP), nil)
	cmd := k.Command("backup", "a.zip")
	wait := harness.Start(t, cmd)
	harness.Eventually(t, "it has begun", func() bool { return len(contentsOf(t, os.DirFS(k.Dir))) > 0 })
	equal(t, "interrupting", cmd.Process.Signal(os.Interrupt), nil)
	exits(t, wait(), 1, "Interrupted, so no backup was made.")
	equal(t, "the files", len(contentsOf(t, os.DirFS(k.Dir))), 0)
}

// guarantee: upgrade-keeps-data
func TestAMigrationBacksUpFirst(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	db, _ := sql.Open("sqlite", k.Home+"/keel.db")
	defer db.Close()
	older, err := goose.NewProvider(goose.DialectSQLite3, db, os.DirFS("../internal/store/migrations"))
	if err == nil {
		_, err = older.UpTo(t.Context(), 3)
	}
	equal(t, "making older data", err, nil)
	tamper(t, k, `CREATE TABLE mine AS SELECT 'wombat'`)

	k.Write(k.Home+"/backups", "in the way")
	exits(t, k.Run("ask", "hello"), 1, "cannot be backed up first")
	version, _ := older.GetDBVersion(t.Context())
	equal(t, "the version", fmt.Sprint(version, db.Close(), os.Remove(k.Home+"/backups")), "3 <nil> <nil>")

	exits(t, k.Run("ask", "hello"), 0, "re: hello")
	exits(t, k.Run("ask", "hello"), 0)
	saved, _ := filepath.Glob(k.Home + "/backups/format-3-*.zip")
	equal(t, "the backups", len(saved), 1)
	contains(t, "its database", unzipped(t, saved[0])["keel.db"], "wombat")
	omits(t, "its database", unzipped(t, saved[0])["keel.db"], "automations")

	k.Write(k.Home+"/workspace/file", "still here")
	exits(t, k.Run("restore", "--force", saved[0]), 0)
	omits(t, "the sessions", k.Run("session", "list").Stdout, "hello")
	equal(t, "the rest", k.Read(k.Home+"/workspace/file"), "still here")
}

func TestNewerDataIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	k.Run("ask", "hello")
	k.Write(k.Home+"/format", "9999 v99\n")
	was := contentsOf(t, os.DirFS(k.Home))
	for _, command := range []string{"serve", "ask hello", "session list", "clean"} {
		exits(t, k.Run(strings.Fields(command)...), 1, "A newer Keel (v99)", "upgrade Keel")
	}
	equal(t, "the files", contentsOf(t, os.DirFS(k.Home)), was)
}

func TestUnreferencedFilesAndOldLogsAreCollected(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, session := serve(t, obedient)
	upload := func(text string) attachment.Upload {
		return harness.Call[attachment.Upload](s, "POST /api/uploads?name=a.txt", []byte(text))
	}
	s.Await(s.Post(session, object{"id": "m", "text": "see", "uploads": []any{upload("sent upload")}}))
	s.Ask(session, doing("bash", object{"command": "echo cached > $TMPDIR/kept; seq 200000"}))
	upload("abandoned upload")
	for _, name := range []string{"logs/keel-2020-01-01T00-00-00.000.log", "backups/format-1.zip", "files/nobody/a", "scratch/nowhere/a"} {
		k.Write(filepath.Join(k.Home, name), "abandoned")
	}
	for _, name := range []string{"workspace/old", "backups/mine.zip", "logs/another.log"} {
		k.Write(filepath.Join(k.Home, name), "the user's")
	}
	long := time.Now().AddDate(0, -2, 0)
	_ = filepath.WalkDir(k.Home, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, long, long) })
	s.Stop()
	s = k.Serve()
	upload("fresh upload")
	was := contentsOf(t, os.DirFS(k.Home))

	exits(t, k.Run("clean"), 0, "Files removed: 5")
	now := contentsOf(t, os.DirFS(k.Home))
	for name, content := range was {
		_, stays := now[name]
		equal(t, "whether "+name+" stays", stays, !strings.HasPrefix(content, "abandoned"))
	}

	k.Write(k.Home+"/backups/format-2.zip", "a copy of the session")
	s.Do("DELETE /api/sessions/"+session, nil)
	equal(t, "the backups, once something is deleted", contentsOf(t, os.DirFS(k.Home+"/backups")), map[string]string{"mine.zip": "the user's"})
}
