//go:build unix

package terminal_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"

	"keel/e2e/harness"
)

// What keys send.
const (
	enter      = "\r"
	altEnter   = "\x1b\r"
	shiftEnter = "\x1b[13;2u"
	ctrlJ      = "\n"
	ctrlC      = "\x03"
	ctrlD      = "\x04"
	esc        = "\x1b"
	up         = "\x1b[A"
	down       = "\x1b[B"
)

func pasted(text string) string { return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd }

// A screen is keel on a real pty, seen through a terminal emulator.
type screen struct {
	t        *testing.T
	cmd      *exec.Cmd
	pty, tty *os.File
	before   *term.State

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      strings.Builder
}

func onScreen(t *testing.T, k *harness.Keel, args ...string) *screen {
	t.Helper()
	const columns, rows = 80, 24
	s := &screen{t: t, cmd: k.Command(args...), emulator: vt.NewEmulator(columns, rows)}
	var err error
	s.pty, s.tty, err = pty.Open()
	s.check(err)
	s.check(pty.Setsize(s.pty, &pty.Winsize{Cols: columns, Rows: rows}))
	s.before = s.modes()
	s.cmd.Env = append(s.cmd.Env, "TERM=xterm-256color")
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = s.tty, s.tty, s.tty
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s.check(s.cmd.Start())

	var copying sync.WaitGroup // Each copy ends when its source is closed.
	copying.Go(func() { _, _ = io.Copy(s, s.pty) })
	copying.Go(func() { _, _ = io.Copy(s.pty, s.emulator) })
	t.Cleanup(func() {
		_ = s.cmd.Wait() // The end of the test has killed it, if need be.
		if t.Failed() {
			t.Logf("the terminal shows:\n%s", s.text())
		}
		s.tty.Close()
		s.emulator.InputPipe().(io.Closer).Close()
		copying.Wait()
		s.pty.Close()
	})
	return s
}

func (s *screen) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *screen) modes() *term.State {
	state, err := term.GetState(int(s.pty.Fd()))
	s.check(err)
	return state
}

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw.Write(data)
	return s.emulator.Write(data)
}

// text returns the scrollback and the screen.
func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines []string
	for _, line := range s.emulator.Scrollback().Lines() {
		lines = append(lines, line.String())
	}
	lines = append(lines, strings.Split(s.emulator.String(), "\n")...)
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

// sent reports whether some bytes have ever been written to the terminal.
func (s *screen) sent(bytes string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Contains(s.raw.String(), bytes)
}

func (s *screen) press(keys ...string) {
	_, err := s.pty.WriteString(strings.Join(keys, ""))
	s.check(err)
}

// resize waits for a text that only the new size gives. Bubble Tea draws before it
// listens for the signal, so that is sent until it has been heard.
func (s *screen) resize(columns, rows int, then string) {
	s.t.Helper()
	s.mu.Lock()
	s.emulator.Resize(columns, rows)
	s.mu.Unlock()
	s.check(pty.Setsize(s.pty, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}))
	harness.Eventually(s.t, "the resized terminal shows "+then, func() bool {
		return strings.Contains(s.text(), then) || s.cmd.Process.Signal(syscall.SIGWINCH) != nil
	})
}

// shows waits until the terminal holds some texts, in order.
func (s *screen) shows(texts ...string) {
	s.t.Helper()
	harness.Eventually(s.t, "the terminal shows "+strings.Join(texts, " … "), func() bool {
		rest, found := s.text(), true
		for i := 0; i < len(texts) && found; i++ {
			_, rest, found = strings.Cut(rest, texts[i])
		}
		return found
	})
}

// showsTimes waits until the terminal holds a text exactly n times.
func (s *screen) showsTimes(n int, text string) {
	s.t.Helper()
	harness.Eventually(s.t, fmt.Sprintf("the terminal shows %q %d times", text, n), func() bool { return strings.Count(s.text(), text) == n })
}

// exits waits for the end, after which the terminal must be as it was.
func (s *screen) exits(code int) {
	s.t.Helper()
	defer time.AfterFunc(harness.Patience, func() { _ = s.cmd.Process.Kill() }).Stop()
	if _ = s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != code {
		s.t.Errorf("keel ended with %v, want exit code %d", s.cmd.ProcessState, code)
	}
	if !reflect.DeepEqual(s.modes(), s.before) {
		s.t.Error("the terminal's modes were not put back")
	}
}
