package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"keel/internal/sandbox/process"
	"keel/internal/sandbox/proxy"
	"keel/internal/workspace"
)

// A Piped is a confined program that Keel talks to through its input and output. It has
// a helper to itself, and no network. Writes never wait for it, and must not overlap.
type Piped struct {
	// Reader is its output, which ends with an error that says how the program did.
	io.Reader
	helper *Helper
	stop   func()
}

// StartPiped starts a program, which is named by its path, in the workspace's Dir. env adds to what
// a command would have. All that it has printed to errs is there by the time that its output ends.
func StartPiped(ws workspace.Workspace, args, env []string, errs io.Writer) (*Piped, error) {
	h, err := Start(ws, new(Network))
	if err != nil {
		return nil, err
	}
	running, end := context.WithCancel(context.Background())
	if h.link != nil {
		h.link.Use(running, &proxy.Proxy{Refused: func(proxy.Refusal) {}})
	}
	output, printed := io.Pipe()
	p := &Piped{Reader: output, helper: h, stop: sync.OnceFunc(func() {
		printed.Close()
		end()
		h.Close()
	})}
	if err := h.send(request{Program: args, Env: env}); err != nil {
		p.stop()
		return nil, err
	}
	go func() {
		defer p.stop()
		var exit error
		err := h.receive(func(e event) {
			_, _ = errs.Write(e.Errors)
			if len(e.Output) > 0 {
				_, _ = printed.Write(e.Output) // It fails only once nobody listens.
			}
			if e.Exit != nil {
				exit = fmt.Errorf("it exited with code %d", *e.Exit)
				h.hangUp() // What it started would keep its output open.
			}
		})
		if exit != nil {
			err = exit
		}
		printed.CloseWithError(err)
	}()
	return p, nil
}

// Write adds to the program's input.
func (p *Piped) Write(input []byte) (int, error) {
	if err := p.helper.send(request{Input: input}); err != nil {
		return 0, err
	}
	return len(input), nil
}

// Sound reports whether the program still sees its workspace as it is. It does not once what it was granted has been replaced.
func (p *Piped) Sound() bool { return p.helper.footing.holds() }

// Close ends the program and all that it started, and waits for that.
func (p *Piped) Close() error {
	p.stop()
	return nil
}

// attach is the helper's side. It starts the program, and feeds it until Keel hangs up.
func (s *server) attach(r request) error {
	feed, err := s.startProgram(r)
	if err != nil {
		return fmt.Errorf("%s could not start in the sandbox: %w", r.Program[0], err)
	}
	queued, queue := io.Pipe()
	go func() {
		relay(feed, queued)
		queued.CloseWithError(errors.New("the program has stopped reading its input"))
	}()
	for {
		var next request
		if err := s.requests.Decode(&next); err != nil {
			return err
		}
		if _, err := queue.Write(next.Input); err != nil {
			return err
		}
	}
}

// startProgram returns the program's input. After a failure the helper exits, which closes every pipe.
func (s *server) startProgram(r request) (*os.File, error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	input, feed, noInput := os.Pipe()
	printed, output, noOutput := os.Pipe()
	complaints, errs, noErrors := os.Pipe()
	if err := errors.Join(noInput, noOutput, noErrors); err != nil {
		return nil, err
	}
	args := s.plan.Confinement.wrap(r.Program)
	wait, err := process.Start(process.Command{
		Path: args[0], Args: args, Env: override(os.Environ(), r.Env), Dir: s.plan.Dir, Input: input, Output: output, Errors: errs,
	})
	if err = errors.Join(err, input.Close(), output.Close(), errs.Close()); err != nil {
		return nil, err
	}
	var complaining sync.WaitGroup
	complaining.Go(func() { _, _ = io.Copy(errorsOf{s}, complaints) }) // A pipe ends; it does not fail.
	s.watching.Go(func() {
		s.watch(func(exited func(int)) {
			wait(exited)
			complaining.Wait()
		}, printed)
	})
	return feed, nil
}

// errorsOf sends a program's standard error.
type errorsOf struct{ *server }

func (e errorsOf) Write(text []byte) (int, error) {
	e.send(event{Errors: text})
	return len(text), nil
}
