//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"keel/internal/fakemodel"
)

// token guards the agents' ports from the machine's other users.
var token = rand.Text()

// An agent is an installation of a product.
type agent struct {
	product
	home    string
	env     []string
	address *net.TCPAddr
	model   *model
	client  *http.Client
	// tracer is a command to run the service under, or nil.
	tracer []string

	service *process
	// sockets closes the connections of its sessions.
	sockets []func()
}

func (a *agent) url(path string) string { return "http://" + a.address.String() + path }

func (a *agent) command(ctx context.Context, args []string) *exec.Cmd {
	line := slices.Concat(a.tracer, []string{a.binary}, args)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir, cmd.Env = a.workspace, a.env
	return cmd
}

// run runs the binary to its end, and returns its standard output.
func (a *agent) run(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := a.command(ctx, args)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", a.name, args[0], err, &complaint)
	}
	return string(output), nil
}

// start starts the service, and returns how long it took to be ready.
func (a *agent) start(ctx context.Context) (took time.Duration, err error) {
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, a.url(a.ready), nil)
	if err != nil {
		return 0, err
	}
	if a.service, err = startProcess(a.command(context.WithoutCancel(ctx), a.serve(a)), a.home); err != nil {
		return 0, err
	}
	for ctx.Err() == nil && a.service.running() {
		if response, err := a.client.Do(probe); err == nil {
			if response.Body.Close(); response.StatusCode == http.StatusOK {
				return time.Since(a.service.started), nil
			}
		}
		// On an idle process, time.Sleep would take a whole millisecond.
		_ = syscall.Nanosleep(new(syscall.NsecToTimespec(200_000)), nil)
	}
	return 0, fmt.Errorf("%s did not become ready:\n%s", a.name, a.service.output())
}

// stop ends the service, if it runs.
func (a *agent) stop() {
	for _, hangUp := range a.sockets {
		hangUp()
	}
	a.client.CloseIdleConnections()
	if a.service != nil {
		a.service.stop()
	}
	a.service, a.sockets = nil, nil
}

// A session is a conversation with a running agent.
type session struct {
	*agent
	say conversation
}

func (a *agent) newSession(ctx context.Context) (session, error) {
	say, err := a.open(ctx, a)
	return session{a, say}, err
}

func (a *agent) startSession(ctx context.Context) (session, error) {
	if _, err := a.start(ctx); err != nil {
		return session{}, err
	}
	return a.newSession(ctx)
}

// A turn is an exchange that went as scripted, and its time from the message
// being sent to the whole reply being received.
type turn struct {
	*exchange
	took time.Duration
}

// take runs a turn in which the model makes a call, if given one, and then replies.
func (s session) take(call fakemodel.Reply) (turn, error) {
	e := s.model.expect(call)
	began := time.Now()
	reply, err := s.say(e.message)
	took := time.Since(began)
	if err == nil {
		err = s.model.verify(e, reply)
	}
	if err != nil {
		return turn{}, fmt.Errorf("%s: %w", s.name, err)
	}
	return turn{e, took}, nil
}

// plainTurn runs a turn without calls, and returns its time.
func (s session) plainTurn() (time.Duration, error) {
	t, err := s.take(fakemodel.Reply{})
	return t.took, err
}

// step runs a turn with a call, and returns the call's time and result.
func (s session) step(call fakemodel.Reply) (time.Duration, string, error) {
	t, err := s.take(call)
	if err != nil {
		return 0, "", err
	}
	result, err := t.result()
	return t.step(), result, err
}
