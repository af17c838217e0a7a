//go:build unix

package terminal_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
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
