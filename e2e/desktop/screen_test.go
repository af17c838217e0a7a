//go:build linux

package desktop

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"keel/e2e/harness"
)

// A screen is a display with a window manager and a session bus, all the test's own.
type screen struct {
	t            *testing.T
	display, bus string
	env          []string
}

func newScreen(t *testing.T) *screen {
	if !*withDesktop {
		t.Skip("needs -desktop; run make desktop-tools")
	}
	t.Parallel()
	dir, err := os.MkdirTemp("", "screen") //nolint:usetesting // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &screen{t: t, bus: filepath.Join(dir, "bus")}
	s.env = []string{"PATH=/usr/bin:/bin", "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "LANG=C.UTF-8", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local", "GSK_RENDERER=cairo"}
	s.display = strings.TrimSpace(s.run("Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset").await("\n"))
	s.env = append(s.env, s.address()...)
	s.run("dbus-daemon", "--session", "--print-address", "--address=unix:path="+s.bus).await("\n")
	s.run("openbox", "--startup", "echo ready").await("ready")
	return s
}

func (s *screen) address() []string {
	return []string{"DISPLAY=:" + s.display, "DBUS_SESSION_BUS_ADDRESS=unix:path=" + s.bus}
}

func (s *screen) keel() *rig { return start(s.t, switchedOn, s.address()...) }

// A program runs on a screen until the test ends.
type program struct {
	t     *testing.T
	cmd   *exec.Cmd
	stdin io.Writer

	output, complaints stream
}

// A stream can be read while it is written.
type stream struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *screen) run(name string, args ...string) *program {
	p := &program{t: s.t, cmd: exec.Command(name, args...)}
	p.cmd.Env, p.cmd.Stdout, p.cmd.SysProcAttr = s.env, &p.output, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	p.cmd.Stderr = &p.complaints
	p.stdin, _ = p.cmd.StdinPipe() // It fails only if there is one already.
	if err := p.cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		p.signal(syscall.SIGTERM)
		p.signal(syscall.SIGCONT)
		_, _ = p.cmd.Process.Wait()
	})
	return p
}

// gtk starts testdata/form.py, and has it run a line.
func (s *screen) gtk(line string) *program {
	p := s.run("/usr/bin/python3", "testdata/form.py")
	p.do(line)
	return p
}

// xdotool acts as the user, or asks the display.
func (s *screen) xdotool(args ...string) string {
	cmd := exec.Command("xdotool", args...)
	cmd.Env = s.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("xdotool: %v: %s", err, output)
	}
	return string(output)
}

func (p *program) signal(signal syscall.Signal) { _ = syscall.Kill(-p.cmd.Process.Pid, signal) }

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (p *program) await(text string) string {
	p.t.Helper()
	defer func() {
		if !strings.Contains(p.output.String(), text) {
			p.t.Logf("%s printed %q\n%s", p.cmd.Path, &p.output, &p.complaints)
		}
	}()
	harness.Eventually(p.t, fmt.Sprintf("the output %q", text), func() bool { return strings.Contains(p.output.String(), text) })
	return p.output.String()
}

// do has form.py run a line that it has not run before, and returns all that it has printed.
func (p *program) do(line string) string {
	p.t.Helper()
	fmt.Fprintln(p.stdin, line)
	return p.await("did " + line + "\n")
}
