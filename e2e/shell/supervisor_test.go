//go:build linux

// Package shell tests the desktop app: its supervisor against the built keel,
// and with -desktop the app itself, on a display and a session bus of its own.
package shell

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/home"
	"keel/internal/supervisor"
)

// superviseFlag makes this program a supervisor that a test can kill.
const superviseFlag = "supervise"

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == superviseFlag {
		newSupervisor(os.Args[2], os.Args[3], func(supervisor.State) {}).Run(context.Background())
	}
	harness.Main(m)
}

func newSupervisor(keel, data string, report func(supervisor.State)) *supervisor.Supervisor {
	return &supervisor.Supervisor{
		Keel: keel, Owner: supervisor.OwnerOf(data), LongestPause: 200 * time.Millisecond, Silence: harness.Patience,
		Report: report, Stirred: func() {},
	}
}

// An installation has a keel that notes each service that is started through it.
type installation struct {
	*harness.Keel
	t       *testing.T
	program string

	mu     sync.Mutex
	states []supervisor.State
}

func install(t *testing.T, script fakemodel.Script) *installation {
	k := harness.New(t, script)
	k.Configure(`listen = "127.0.0.1:0"`)
	i := &installation{Keel: k, t: t, program: filepath.Join(k.User, "keel")}
	i.upgrade("")
	return i
}

// upgrade puts another program in place, as a package manager does. It runs some lines of shell first.
func (i *installation) upgrade(first string) {
	script := fmt.Sprintf("#!/bin/sh\n[ $1 = serve ] && echo $$ >>%q\n%s\nexec env -i '%s' %q \"$@\"\n",
		filepath.Join(i.Dir, "services"), first, strings.Join(i.Env, "' '"), harness.Binary())
	// A file that this process wrote could still be open in another test's child, and so could not be run.
	cmd := exec.Command("sh", "-c", `cat >"$0.new" && chmod +x "$0.new" && mv "$0.new" "$0"`, i.program)
	cmd.Stdin = strings.NewReader(script)
	if err := cmd.Run(); err != nil {
		i.t.Fatal(err)
	}
}

const asVersion9 = `[ $1 = --version ] && echo keel version v9.0.0 && exit`

// services returns the id of each that has been started.
func (i *installation) services() (pids []int) {
	for field := range strings.FieldsSeq(i.Read("services")) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

func (i *installation) signalService(signal syscall.Signal) (pid int) {
	pids := i.services()
	pid = pids[len(pids)-1]
	if err := syscall.Kill(pid, signal); err != nil {
		i.t.Fatal(err)
	}
	return pid
}

func alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func (i *installation) supervise(adjust ...func(*supervisor.Supervisor)) (stop func()) {
	s := newSupervisor(i.program, i.Home, func(state supervisor.State) {
		i.mu.Lock()
		defer i.mu.Unlock()
		i.t.Logf("%+v", state)
		i.states = append(i.states, state)
	})
	for _, each := range adjust {
		each(s)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	i.t.Cleanup(stop)
	return stop
}

// await passes over the states up to the first that fits.
func (i *installation) await(what string, fits func(supervisor.State) bool) (state supervisor.State) {
	i.t.Helper()
	harness.Eventually(i.t, what, func() bool {
		i.mu.Lock()
		defer i.mu.Unlock()
		at := slices.IndexFunc(i.states, fits)
		if at >= 0 {
			state, i.states = i.states[at], i.states[at+1:]
		}
		return at >= 0
	})
	return state
}

func (i *installation) up() (origin string) {
	i.t.Helper()
	return i.await("the service is up", func(s supervisor.State) bool { return s.Origin != "" }).Origin
}

func (i *installation) down(reason string) {
	i.t.Helper()
	i.await("the reason is "+reason, func(s supervisor.State) bool { return strings.Contains(s.Reason, reason) })
}

// guarantee: supervisor-never-gives-up
func TestItsOwnServiceComesBackAndIsUpgraded(t *testing.T) {
	t.Parallel()
	i := install(t, nil)
	stop := i.supervise()
	i.up()
	i.signalService(syscall.SIGKILL)
	i.down("signal: killed")
	i.up()

	i.upgrade(asVersion9)
	i.down("restarting as version v9.0.0")
	i.up()
	pids := i.services()
	if len(pids) != 3 || alive(pids[1]) || !alive(pids[2]) {
		t.Fatalf("the services are %v, and only the third should run", pids)
	}
	if stop(); alive(pids[2]) {
		t.Error("the service outlived the supervisor")
	}
}

// guarantee: supervisor-never-gives-up
func TestAnOlderProgramDoesNotReplaceItsService(t *testing.T) {
	t.Parallel()
	i := install(t, nil)
	i.upgrade(asVersion9)
	i.supervise()
	i.up()
	i.upgrade(fmt.Sprintf(`[ $1 = --version ] && echo keel version v8.0.0 | tee %q && exit`, filepath.Join(i.Dir, "inspected")))
	harness.Eventually(t, "it has seen the older one", func() bool { return i.Read("inspected") != "" })
	i.upgrade(`[ $1 = --version ] && echo keel version v10.0.0 && exit`)
	if next := i.await("it restarts", func(supervisor.State) bool { return true }); !strings.Contains(next.Reason, "v10.0.0") {
		t.Errorf("the next state is %+v, want a restart as v10.0.0", next)
	}
}

// guarantee: supervisor-never-gives-up
func TestAServiceThatNeverAnswersIsReplaced(t *testing.T) {
	t.Parallel()
	i := install(t, nil)
	i.upgrade(`[ $1 = serve ] && mkdir "$0.once" && echo listening && exec cat`)
	i.supervise()
	i.down("has stopped")
	i.up()
	if first := i.services()[0]; alive(first) {
		t.Error("the service that never answered still runs")
	}
}

// guarantee: supervisor-never-gives-up
func TestAFrozenServiceIsReplaced(t *testing.T) {
	if *desktop == "" {
		t.Skip("make desktop runs this, since it waits out the time that a service has to stop")
	}
	t.Parallel()
	i := install(t, nil)
	i.supervise(func(s *supervisor.Supervisor) { s.Silence = 10 * time.Second })
	i.up()
	frozen := i.signalService(syscall.SIGSTOP)
	if i.up(); alive(frozen) {
		t.Error("the frozen service is still there")
	}
}

// guarantee: supervisor-never-gives-up
func TestAnotherServiceIsAdoptedAndNeverStopped(t *testing.T) {
	t.Parallel()
	i := install(t, nil)
	i.Configure("listen = \"127.0.0.1:0\"\npublic_url = \"http://localhost:1\"")
	theirs := i.Serve()
	stop := i.supervise()
	if origin := i.up(); origin != theirs.URL {
		t.Errorf("the origin is %s, want %s", origin, theirs.URL)
	}
	stop()

	i.upgrade(asVersion9)
	i.supervise()
	i.down("v9.0.0 is installed. This app did not start it")
	if theirs.Session(); len(i.services()) > 0 {
		t.Errorf("it started %v beside the service that was there", i.services())
	}
	theirs.Stop()
	i.up()
}

// guarantee: supervisor-never-gives-up
func TestExit73MeansLookAgain(t *testing.T) {
	t.Parallel()
	i := install(t, nil)
	lock, err := home.Dir(i.Home).Lock("keel restore", 0)
	if err != nil {
		t.Fatal(err)
	}
	i.supervise()
	i.down("waiting for it.\nkeel: keel restore")

	// From here on its own service always loses the race.
	i.upgrade(`[ $1 = serve ] && exit 73`)
	tried := len(i.services())
	harness.Eventually(t, "it has tried twice more", func() bool { return len(i.services()) > tried+1 })
	if err := lock.Release(); err != nil {
		t.Fatal(err)
	}
	if winner := i.Serve(); i.up() != winner.URL {
		t.Error("it did not adopt the owner")
	}
}

// guarantee: supervisor-never-gives-up
func TestItWaitsForAPassingOwner(t *testing.T) {
	t.Parallel()
	answer := make(chan struct{})
	i := install(t, func(*fakemodel.Request) fakemodel.Reply {
		select {
		case <-answer:
		case <-t.Context().Done():
		}
		return fakemodel.Say("Done.")
	})
	wait := harness.Start(t, i.Command("ask", "Take your time."))
	i.AwaitRequests(1)
	i.supervise()
	i.down("A keel command in a terminal")
	close(answer)
	if exit := wait(); exit.Code != 0 || exit.Stdout != "Done.\n" {
		t.Errorf("keel ask ended with %+v", exit)
	}
	i.up()
}

// guarantee: supervisor-never-gives-up
func TestItSaysWhyAndKeepsTrying(t *testing.T) {
	t.Parallel()
	i := install(t, nil)
	if err := os.Remove(i.program); err != nil {
		t.Fatal(err)
	}
	i.supervise(func(s *supervisor.Supervisor) { s.LongestPause = 20 * time.Millisecond })
	i.down("The keel program cannot be run")

	// With no cap, this many pauses would take years.
	i.upgrade(`[ $1 = serve ] && exit 1; ` + asVersion9)
	harness.Eventually(t, "it has tried 40 times", func() bool { return len(i.services()) >= 40 })

	taken := harness.Fake(t, fakemodel.Config{})
	address, _, _ := strings.Cut(strings.TrimPrefix(taken.URL, "http://"), "/")
	i.Configure(fmt.Sprintf("listen = %q", address))
	i.upgrade("")
	i.down("Cannot listen on " + address)
	i.Configure(`listen = "127.0.0.1:0"`)
	i.up()
}

// guarantee: no-orphan-service
func TestTheServiceEndsWithAKilledSupervisor(t *testing.T) {
	t.Parallel()
	i := install(t, nil)
	app := exec.CommandContext(t.Context(), os.Args[0], superviseFlag, i.program, i.Home)
	wait := harness.Start(t, app)
	harness.Eventually(t, "the service listens", func() bool {
		_, err := supervisor.OwnerOf(i.Home).Link(t.Context())
		return err == nil
	})
	if err := app.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	wait()
	harness.Eventually(t, "the service has ended", func() bool { return !slices.ContainsFunc(i.services(), alive) })
}
