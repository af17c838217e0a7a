//go:build unix

package terminal_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestAskRendersOnATerminal(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obliging)
	k.Write("notes.txt", "milk\n")
	s := onScreen(t, k, "ask", "work")
	s.exits(0)
	s.shows("→ edit notes.txt", "Changed: notes.txt", "All done.", "keel ask --session ")
}

func TestAskStopsItsRunOnInterrupt(t *testing.T) {
	t.Parallel()
	k := harness.New(t, fakemodel.Steps(fakemodel.Call("bash", harness.Object{"command": "echo > begun; sleep 600"})))
	cmd := k.Command("ask", "--json", "hi")
	wait := harness.Start(t, cmd)
	harness.Eventually(t, "the command has begun", func() bool { return k.Read("begun") != "" })
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if exit := wait(); exit.Code != 1 || !strings.Contains(exit.Stdout, `"status":"stopped"`) || !strings.HasSuffix(exit.Stderr, "keel: Stopped.\n") {
		t.Errorf("%+v", exit)
	}
}

func TestAskTellsOfARetry(t *testing.T) {
	t.Parallel()
	exit := harness.New(t, first(fakemodel.Reply{Fail: fakemodel.Overloaded})).Run("ask", "hi")
	if exit.Code != 0 || exit.Stdout != "heard: hi\n" || !strings.HasPrefix(exit.Stderr, "Trying again with fake/m…\n! ") {
		t.Errorf("%+v", exit)
	}
}

func TestAskSaysThatItWaitsForAPipe(t *testing.T) {
	t.Parallel()
	var answer strings.Builder
	cmd := harness.New(t, obliging).Command("ask", "hi")
	cmd.Stdout = &answer
	stdin, _ := cmd.StdinPipe()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if notice, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.Contains(notice, "waiting for piped input") {
		t.Errorf("it said %q", notice)
	}
	fmt.Fprint(stdin, "late")
	stdin.Close()
	if err := cmd.Wait(); err != nil || answer.String() != "heard: hi\n\nlate\n" {
		t.Errorf("it answered %q, and ended with %v", &answer, err)
	}
}

func TestASuspendedOwnerIsNamed(t *testing.T) {
	t.Parallel()
	k := harness.New(t, fakemodel.Steps(fakemodel.Reply{Text: "Never", Hold: make(chan struct{})}))
	owner := k.Command("ask", "hi")
	waitForOwner := harness.Start(t, owner)
	k.AwaitRequests(1)
	send := func(signal os.Signal) {
		if err := owner.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
	}
	send(syscall.SIGSTOP)
	if exit := k.Run("__complete", "session", "show", ""); exit.Code != 0 {
		t.Errorf("%+v", exit)
	}
	s := onScreen(t, k, "session", "list")
	s.shows(fmt.Sprintf("waiting for keel ask (pid %d)", owner.Process.Pid))
	send(syscall.SIGCONT)
	s.exits(0)
	s.shows("  busy  ~/work  hi")
	id := strings.Fields(k.Run("session", "list").Stdout)[0]
	if exit := k.Run("session", "show", id); !strings.HasSuffix(exit.Stdout, "This turn has not finished.\n") {
		t.Errorf("%+v", exit)
	}
	send(os.Interrupt)
	waitForOwner()
}

func TestStartingInTheHomeDirectoryIsWarnedOfOnce(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obliging)
	k.Dir = k.User
	for _, args := range [][]string{{"ask", "hi"}, {"chat"}} {
		if exit := k.Run(args...); exit.Code != 0 || strings.Count(exit.Stderr, "whole home directory") != 1 {
			t.Errorf("%v: %+v", args, exit)
		}
	}
}

func TestSeveralAskAtOnce(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obliging)
	var waits []func() harness.Exit
	for i := range 5 {
		waits = append(waits, harness.Start(t, k.Command("ask", fmt.Sprint(i))))
	}
	for i, wait := range waits {
		if exit := wait(); exit.Code != 0 || exit.Stdout != fmt.Sprintf("heard: %d\n", i) {
			t.Errorf("%d: %+v", i, exit)
		}
	}
}
