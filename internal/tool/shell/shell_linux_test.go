package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"keel/internal/sandbox"
	"keel/internal/sandbox/process"
	"keel/internal/tool"
	"keel/internal/workspace/workspacetest"
)

var must = workspacetest.Must

func TestMain(m *testing.M) {
	sandbox.Main()
	if _, err := sandbox.Status(); err != nil {
		fmt.Println("skipping the shell's tests:", err)
		return
	}
	m.Run()
}

type fixture struct {
	*testing.T
	shell *Shell
	env   tool.Env
	ctx   context.Context
	end   context.CancelCauseFunc
}

func setUp(t *testing.T) *fixture {
	f := &fixture{T: t, shell: New(), env: tool.Env{Session: "one", Workspace: workspacetest.New(t, nil)}}
	f.newRun()
	t.Cleanup(f.shell.Close)
	return f
}

func (f *fixture) newRun() { f.ctx, f.end = context.WithCancelCause(f.Context()) }

func (f *fixture) bash(args bashArgs) tool.Result {
	f.Helper()
	result, err := f.shell.bash(f.ctx, f.env, args)
	must(f, err)
	return result
}

func (f *fixture) job(args jobArgs) tool.Result {
	f.Helper()
	result, err := f.shell.job(f.Context(), f.env, args)
	must(f, err)
	return result
}

func (f *fixture) background(command string) (id string) {
	f.Helper()
	return f.jobID(f.bash(bashArgs{Command: command, Background: true}))
}

func (f *fixture) jobID(result tool.Result) string {
	f.Helper()
	match := regexp.MustCompile(`background job (\w+)`).FindStringSubmatch(result.Text)
	if match == nil {
		f.Fatalf("no job in %q", result.Text)
	}
	return match[1]
}

func (f *fixture) expect(result tool.Result, failed bool, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if result.Failed != failed || !strings.Contains(result.Text, part) {
			f.Errorf("got %.300q (failed: %v), want %q (failed: %v)", result.Text, result.Failed, part, failed)
		}
	}
}

// alive reports whether "sleep 4242" runs in the workspace. A command's own
// process ids may mean nothing outside its sandbox.
func (f *fixture) alive() bool {
	for p := range process.All() {
		dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", p.ID))
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.ID))
		if dir == f.env.Workspace.Dir && strings.Contains(string(line), "4242") {
			return true
		}
	}
	return false
}

// remembered reports whether the shell holds any session.
func (f *fixture) remembered() bool {
	f.shell.mu.Lock()
	defer f.shell.mu.Unlock()
	return len(f.shell.sessions) > 0
}

// helpers lists the running helpers.
func helpers() (ids []int) {
	for p := range process.All() {
		if p.Parent == os.Getpid() {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

func TestResults(t *testing.T) {
	f := setUp(t)
	for command, want := range map[string]tool.Result{
		"true":                                 {Text: "[Exit code 0, no output.]"},
		"echo a; echo b >&2; echo c":           {Text: "a\nb\nc\n"},
		"printf no; exit 3":                    {Text: "no\n[Exit code 3.]", Failed: true},
		"kill -9 0":                            {Text: "[Exit code 137.]", Failed: true},
		`printf 'a\377b\0c\344'`:               {Text: "a\ufffdb␀c\ufffd"},
		"yes | head -1":                        {Text: "y\n"},
		"cd /; rm -rf $TMPDIR 2>&-; echo gone": {Text: "gone\n"},
		"pwd; ls $TMPDIR | grep command-; :":   {Text: f.env.Workspace.Dir + "\n"},
		"ls $TMPDIR | grep command-; x=" + strings.Repeat("x", 300_000) + "; echo ${#x}": {Text: "300000\n"},
	} {
		if got := f.bash(bashArgs{Command: command}); got.Text != want.Text || got.Failed != want.Failed {
			t.Errorf("%.40s: got %+v, want %+v", command, got, want)
		}
	}
	f.expect(f.bash(bashArgs{Command: "touch ~/new"}), true, "The sandbox", "host true")
}

func TestOutputStreamsInWholeCharacters(t *testing.T) {
	f := setUp(t)
	var streamed []string
	f.env.Output = func(text string) {
		streamed = append(streamed, text)
		workspacetest.Write(t, f.env.Workspace.Dir, map[string]string{"seen": ""})
	}
	result := f.bash(bashArgs{Command: `printf 'a\344\275'; until [ -e seen ]; do sleep 0.01; done; printf '\240'`})
	if got := strings.Join(streamed, "|"); got != "a|你" || result.Text != "a你" {
		t.Errorf("streamed %q, returned %q", got, result.Text)
	}
}

func TestEndlessOutputKeepsItsHeadAndTail(t *testing.T) {
	f := setUp(t)
	text := f.bash(bashArgs{Command: "echo first; yes 你好世界 | head -c 26000000; echo last"}).Text
	if len(text) > maxOutput+100 || !utf8.ValidString(text) || !strings.HasPrefix(text, "first\n") ||
		!strings.HasSuffix(text, "last\n") || !strings.Contains(text, "bytes of output were dropped") {
		t.Errorf("got %d bytes, from %.20q to %q", len(text), text, text[len(text)-20:])
	}
}

func TestATimeoutKillsOnlyItsOwnTree(t *testing.T) {
	f := setUp(t)
	id := f.background("until [ -e go ]; do sleep 0.01; done; echo survived")
	result := f.bash(bashArgs{Command: "setsid sleep 4242 & echo $!; sleep 1000", Timeout: 1})
	f.expect(result, true, "timed out after 1 s")
	if f.alive() {
		t.Error("the child lives on")
	}
	f.expect(f.job(jobArgs{ID: id}), false, "Still running")
	f.bash(bashArgs{Command: "touch go"})
	f.expect(f.job(jobArgs{ID: id, Wait: maxWait}), false, "survived\n", "ended")
	f.expect(f.job(jobArgs{}), false, "no background jobs")
}

func TestAStopKillsItsRunsCommandsAndNoOthers(t *testing.T) {
	f := setUp(t)
	earlier := f.background("sleep 1000")
	f.end(errors.New("the run completed"))
	f.newRun()
	own := f.background("sleep 1000")
	f.env.Output = func(string) { f.end(tool.ErrStopped) }
	result := f.bash(bashArgs{Command: "echo $$; sleep 4242"})
	f.expect(result, true, "stopped by the user")
	if f.alive() {
		t.Error("the command lives on")
	}
	f.expect(f.job(jobArgs{ID: own, Wait: maxWait}), true, "stopped by the user")
	f.expect(f.job(jobArgs{}), false, earlier+" (running): sleep 1000")
}

func TestWhatACommandLeavesBecomesAJob(t *testing.T) {
	for name, end := range map[string]func(f *fixture, id string){
		"stopped":   func(f *fixture, id string) { f.expect(f.job(jobArgs{ID: id, Stop: true}), false, "as requested") },
		"forgotten": func(f *fixture, _ string) { f.shell.Forget("one") },
		"closed":    func(f *fixture, _ string) { f.shell.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			result := f.bash(bashArgs{Command: "sleep 4242 & echo $!"})
			if result.Failed || !f.alive() {
				t.Fatalf("got %+v, want a live job", result)
			}
			if end(f, f.jobID(result)); f.alive() {
				t.Error("the job lives on")
			}
		})
	}
}

func TestJobsAreLimitedAndPrivate(t *testing.T) {
	f := setUp(t)
	var id string
	for range maxJobs {
		id = f.background("sleep 1000")
	}
	if _, err := f.shell.bash(f.ctx, f.env, bashArgs{Command: "true", Background: true}); err == nil {
		t.Error("one job too many started")
	}
	result := f.bash(bashArgs{Command: "sleep 4242 & echo $!"})
	if f.expect(result, true, "the limit"); f.alive() {
		t.Error("& got round the limit")
	}
	if _, err := f.shell.job(f.ctx, tool.Env{Session: "two"}, jobArgs{ID: id, Stop: true}); err == nil {
		t.Error("another session stopped the job")
	}
	f.job(jobArgs{ID: id, Stop: true})
	f.expect(f.job(jobArgs{ID: f.background("exit 4"), Wait: maxWait}), true, "Exit code 4")
}

func TestTheHelperIsReusedUntilIdle(t *testing.T) {
	f := setUp(t)
	f.bash(bashArgs{Command: "true"})
	first := helpers()
	if f.bash(bashArgs{Command: "true"}); len(first) != 1 || !slices.Equal(first, helpers()) {
		t.Errorf("helpers %v, and then %v", first, helpers())
	}
	f.shell.sessions["one"].idleTime = 0
	for f.bash(bashArgs{Command: "true"}); len(helpers()) > 0 || f.remembered(); {
		time.Sleep(time.Millisecond)
	}
	f.expect(f.bash(bashArgs{Command: "echo again"}), false, "again")
}

func TestAJobWhoseEndIsNeverReadIsForgotten(t *testing.T) {
	f := setUp(t)
	f.bash(bashArgs{Command: "true"})
	f.shell.sessions["one"].idleTime, f.shell.sessions["one"].unreadTime = 0, 0
	id := f.background("until [ -e go ]; do sleep 0.01; done; echo unread")
	f.expect(f.job(jobArgs{}), false, id+" (running)")
	for workspacetest.Write(t, f.env.Workspace.Dir, map[string]string{"go": ""}); f.remembered(); {
		time.Sleep(time.Millisecond)
	}
	if _, err := f.shell.job(f.ctx, f.env, jobArgs{ID: id}); err == nil || !strings.Contains(err.Error(), "a day after its end") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheLatestIdleHelpersStay(t *testing.T) {
	f := setUp(t)
	id := f.background("sleep 1000")
	use := func(session int) {
		f.env.Session = fmt.Sprint(session)
		f.bash(bashArgs{Command: "true"})
	}
	for session := range maxIdle {
		use(session)
	}
	use(0)
	use(maxIdle)
	if kept := f.shell.sessions; len(helpers()) != maxIdle+1 || kept["0"] == nil || kept["1"] != nil {
		t.Errorf("helpers %v, of the sessions %v", helpers(), kept)
	}
	use(1)
	f.env.Session = "one"
	f.expect(f.job(jobArgs{ID: id}), false, "Still running")
}

func TestAHelperThatIsToldToQuitSweepsAndIsReplaced(t *testing.T) {
	f := setUp(t)
	f.env.Output = func(string) { _ = syscall.Kill(helpers()[0], syscall.SIGTERM) }
	result := f.bash(bashArgs{Command: "setsid sleep 4242 & echo $!; wait"})
	if f.expect(result, true, "helper process is gone"); f.alive() {
		t.Error("the child lives on")
	}
	f.env.Output = nil
	f.expect(f.bash(bashArgs{Command: "echo again"}), false, "again")
}

func TestTheDirectoryMayVanishAndReturn(t *testing.T) {
	f := setUp(t)
	dir := f.env.Workspace.Dir
	f.bash(bashArgs{Command: "true"})
	must(t, os.Remove(dir))
	must(t, os.Mkdir(dir, 0o755))
	f.expect(f.bash(bashArgs{Command: "touch new && rm new && echo writable"}), false, "writable")
	must(t, os.Remove(dir))
	if _, err := f.shell.bash(f.ctx, f.env, bashArgs{Command: "true"}); err == nil || !strings.Contains(err.Error(), "no longer exists") {
		t.Errorf("got %v", err)
	}
}
