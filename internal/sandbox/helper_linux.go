package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// socketFD is the helper's end of its socket: the first of ExtraFiles.
	socketFD = 3
	// maxArgument is the size from which Linux refuses a single argument.
	maxArgument = 128 << 10
)

// launch starts this program as a helper, and returns Keel's end of its socket.
func launch(env []string) (*exec.Cmd, *net.UnixConn, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "sandbox"), os.NewFile(uintptr(pair[1]), "keel")
	defer ours.Close()
	defer theirs.Close()
	socket, err := net.FileConn(ours)
	if err != nil {
		return nil, nil, err
	}
	process := &exec.Cmd{
		Path:       "/proc/self/exe", // Still this very program after an upgrade.
		Args:       []string{helperName},
		Dir:        "/",
		Env:        env,
		ExtraFiles: []*os.File{theirs},
		// It has no terminal, and outlives a signal to Keel's group, to sweep.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := process.Start(); err != nil {
		socket.Close()
		return nil, nil, err
	}
	return process, socket.(*net.UnixConn), nil
}

// serve is the life of a helper.
func serve() {
	// Capabilities, and on older kernels Landlock's domains, belong to a thread.
	// So one thread confines itself, starts every command and does the killing.
	runtime.LockOSThread()
	hangUpOnSignal()
	socket := os.NewFile(socketFD, "keel")
	s := &server{requests: json.NewDecoder(socket), events: json.NewEncoder(socket)}
	if err := s.run(); !errors.Is(err, io.EOF) {
		s.send(event{Error: err.Error()})
	}
	sweep()
	s.watching.Wait()
	syscall.Exit(0) // Exit hooks, as in a test binary, would run confined.
}

// hangUpOnSignal makes a helper that is told to quit sweep first.
func hangUpOnSignal() {
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	go func() {
		<-quit
		_ = unix.Shutdown(socketFD, unix.SHUT_RDWR) // It is a connected socket.
	}()
}

// A server is the helper's side of the conversation.
type server struct {
	requests *json.Decoder
	sending  sync.Mutex
	events   *json.Encoder
	watching sync.WaitGroup
}

// run starts commands until Keel hangs up. It waits for none of them, so that
// it is always there to notice.
func (s *server) run() error {
	var p policy
	if err := s.requests.Decode(&p); err != nil {
		return err
	}
	if err := confine(p); err != nil {
		return err
	}
	shell, err := exec.LookPath("bash")
	if err != nil {
		shell = "/bin/sh"
	}
	env := append(os.Environ(), "SHELL="+shell) // Or bash looks the user up, every time.
	s.send(event{Done: true})

	for {
		var command string
		if err := s.requests.Decode(&command); err != nil {
			return err
		}
		if err := s.spawn(shell, command, p.Dir, env); err != nil {
			return fmt.Errorf("the command could not start in %s: %w", p.Dir, err)
		}
	}
}

func (s *server) spawn(shell, command, dir string, env []string) error {
	if err := os.MkdirAll(os.TempDir(), 0o700); err != nil { // The last command may have removed it.
		return err
	}
	args, err := arguments(command)
	if err != nil {
		return err
	}
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	pid, err := syscall.ForkExec(shell, args, &syscall.ProcAttr{
		Dir:   dir,
		Env:   env,
		Files: []uintptr{os.Stdin.Fd(), input.Fd(), input.Fd()}, // Ours is /dev/null.
		Sys:   &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		output.Close()
		return err
	}
	s.watching.Go(func() { s.watch(pid, output) })
	return nil
}

// arguments is the shell's command line. A command too long for one goes into
// a file, which removes itself.
func arguments(command string) ([]string, error) {
	if len(command) < maxArgument {
		return []string{"bash", "-c", "--", command}, nil
	}
	script, err := os.CreateTemp("", "command-")
	if err != nil {
		return nil, err
	}
	_, err = script.WriteString(`rm -f -- "$0"; ` + command)
	return []string{"bash", script.Name()}, errors.Join(err, script.Close())
}

// watch reports a command's output and exit, and then the end of its tree.
func (s *server) watch(shell int, output *os.File) {
	defer output.Close()
	var relay sync.WaitGroup
	relay.Go(func() { _, _ = io.Copy(s, output) }) // A pipe ends; it does not fail.
	reap(func(pid, code int) {
		if pid == shell {
			s.send(event{Exit: &code})
		}
	})
	relay.Wait()
	s.send(event{Done: true})
}

// Write sends a command's output.
func (s *server) Write(output []byte) (int, error) {
	s.send(event{Output: output})
	return len(output), nil
}

func (s *server) send(e event) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.events.Encode(e) // If Keel is gone, run finds out.
}
