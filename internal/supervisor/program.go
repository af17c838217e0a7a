package supervisor

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"keel/internal/lang"
)

const (
	// exitOwned is how keel says that another process has the data directory.
	exitOwned = 73
	// stopPatience is how long a service has to shut down before it is killed.
	stopPatience = 15 * time.Second
	// mostSaid is how many bytes are kept from the end of a service's stderr.
	mostSaid = 2000
)

// A program is the keel that is installed.
type program struct {
	path, version string
	file          os.FileInfo
}

func inspect(ctx context.Context, name string) (p program, err error) {
	var printed []byte
	if p.path, err = exec.LookPath(name); err == nil {
		p.file, err = os.Stat(p.path)
	}
	if err == nil {
		printed, err = p.command(ctx, "--version").Output()
	}
	if err != nil {
		return p, lang.Errorf("The keel program cannot be run (%w). Install it beside this app or on the PATH, or name it with --keel.", err)
	}
	line := strings.TrimSpace(string(printed))
	p.version = line[strings.LastIndex(line, " ")+1:]
	return p, nil
}

func (p *program) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.path, args...)
	cmd.SysProcAttr, cmd.WaitDelay = windowless(), stopPatience
	return cmd
}

// current fails once another version has been installed in this one's place. One that is
// missing or half written is no reason to stop what runs, nor is an older one, which may refuse the data.
func (p *program) current(ctx context.Context) error {
	if file, err := os.Stat(p.path); err == nil && (!os.SameFile(file, p.file) || !file.ModTime().Equal(p.file.ModTime())) {
		if now, err := inspect(ctx, p.path); err == nil {
			older := semver.IsValid(now.version) && semver.Compare(now.version, p.version) < 0
			if now.version != p.version && !older {
				return lang.Errorf("Keel is restarting as version %s.", now.version)
			}
			p.file = now.file
		}
	}
	return nil
}

// A service is a running keel serve, which ends when its stdin does.
type service struct {
	cmd    *exec.Cmd
	cancel context.CancelFunc
	stdout io.Reader
	stderr tail
}

func (p *program) start(ctx context.Context, home string) (*service, error) {
	ctx, cancel := context.WithCancel(ctx)
	s := &service{cmd: p.command(ctx, "serve", "--tethered"), cancel: cancel}
	s.cmd.Env, s.cmd.Stderr = append(os.Environ(), "KEEL_HOME="+home), &s.stderr
	tether, err := s.cmd.StdinPipe()
	if err == nil {
		s.cmd.Cancel = tether.Close
		s.stdout, err = s.cmd.StdoutPipe()
	}
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, lang.Errorf("The service cannot be started: %w", err)
	}
	return s, nil
}

// listens waits until the service prints its address, or ends. What it prints
// holds a sign-in link, and so is kept nowhere.
func (s *service) listens() bool {
	if _, err := s.stdout.Read(make([]byte, 1)); err != nil {
		return false
	}
	go io.Copy(io.Discard, s.stdout) //nolint:errcheck // It ends when the service has been waited for.
	return true
}

// stop ends the service if it still runs, and returns why it failed, if it did.
func (s *service) stop() error {
	s.cancel()
	_ = s.cmd.Wait() // The state says it all.
	said := strings.ToValidUTF8(strings.TrimSpace(string(s.stderr)), "")
	switch state := s.cmd.ProcessState; state.ExitCode() {
	case 0:
		return nil
	case exitOwned: // The next attempt looks for that owner.
		return lang.Errorf("Another process has Keel's data, and this app is waiting for it.\n%s", said)
	default:
		return lang.Errorf("The service ended (%s).\n%s", state, said)
	}
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-mostSaid):]
	return len(p), nil
}
