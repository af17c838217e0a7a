package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"keel/internal/sandbox/process"
)

// serve is the life of a helper.
func serve() {
	// The first thread is the one that a signal to the process is judged by. It
	// stays outside the commands' confinement, so that they cannot reach it.
	runtime.LockOSThread()
	s := &server{requests: json.NewDecoder(os.Stdin), events: json.NewEncoder(os.Stdout)}
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // Or Keel's death would end it before its sweep.
	ended := make(chan error, 1)
	go func() {
		// Confinement belongs to a thread. So one confines itself, starts every
		// command, and stays until the process exits.
		runtime.LockOSThread()
		ended <- s.run()
		select {}
	}()

	select {
	case <-quit:
	case err := <-ended:
		if !errors.Is(err, io.EOF) {
			s.send(event{Error: err.Error()})
		}
	}
	s.starting.Lock()
	s.quitting.Store(true)
	process.Sweep()
	s.watching.Wait()
	syscall.Exit(0) // Exit hooks, as in a test binary, have no place to write.
}

// A server is the helper's side of the conversation.
type server struct {
	requests *json.Decoder
	sending  sync.Mutex
	events   *json.Encoder
	starting sync.Mutex
	watching sync.WaitGroup
	quitting atomic.Bool

	plan  plan
	shell shell
	null  *os.File
}

// run starts commands until Keel hangs up. It waits for none of them, so that
// it is always there to notice.
func (s *server) run() (err error) {
	if err := errors.Join(process.Adopt(), s.requests.Decode(&s.plan)); err != nil {
		return err
	}
	if c := s.plan.Confinement; c != nil {
		if err := c.enter(); err != nil {
			return err
		}
	}
	if s.null, err = os.Open(os.DevNull); err != nil {
		return err
	}
	s.shell = findShell()
	s.send(event{Done: true})

	for {
		var r request
		if err := s.requests.Decode(&r); err != nil {
			return err
		}
		if len(r.Program) > 0 {
			return s.attach(r)
		}
		if err := s.start(r); err != nil {
			return fmt.Errorf("the command could not start in %s: %w", s.plan.Dir, err)
		}
	}
}

func (s *server) start(r request) error {
	s.starting.Lock()
	defer s.starting.Unlock()
	args, err := s.shell.arguments(r.Line)
	if err != nil {
		return err
	}
	if c := s.plan.Confinement; c != nil {
		args = c.wrap(args)
	}
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	// Without SHELL, bash looks the user up, every time.
	env := override(override([]string{"SHELL=" + s.shell.path}, os.Environ()), r.Env)
	wait, err := process.Start(process.Command{Path: args[0], Args: args, Env: env, Dir: s.plan.Dir, Input: s.null, Output: input})
	if err != nil {
		output.Close()
		return err
	}
	s.watching.Go(func() { s.watch(wait, output) })
	return nil
}

// override returns an environment with some variables set anew.
func override(env, anew []string) []string {
	return append(slices.DeleteFunc(env, func(old string) bool {
		name, _, _ := strings.Cut(old, "=")
		return slices.ContainsFunc(anew, func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
	}), anew...)
}

// watch reports a command's output and exit, and then the end of its tree.
func (s *server) watch(wait func(exited func(int)), output *os.File) {
	defer output.Close()
	var relay sync.WaitGroup
	relay.Go(func() { _, _ = io.Copy(s, output) }) // A pipe ends; it does not fail.
	report := func(e event) {
		if !s.quitting.Load() { // A command that was swept has not ended of itself.
			s.send(e)
		}
	}
	wait(func(code int) { report(event{Exit: &code}) })
	relay.Wait()
	report(event{Done: true})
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
