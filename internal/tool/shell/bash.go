package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keel/internal/permission"
	"keel/internal/sandbox"
	"keel/internal/tool"
)

const (
	defaultTimeout = 120 // Seconds.
	// grace lets what a command left behind end by itself, as the far end of
	// a process substitution soon does, before it is made a job.
	grace = 200 * time.Millisecond
)

type bashArgs struct {
	Command    string   `json:"command"`
	Timeout    int      `json:"timeout,omitempty" minimum:"0" maximum:"86400" doc:"Seconds, default 120"`
	Background bool     `json:"background,omitempty" doc:"Return a job id at once"`
	Needs      []string `json:"needs,omitempty" doc:"Ask for more: net:HOST[:PORT], read:PATH, write:PATH, secret:NAME (sets $NAME)"`
	Host       bool     `json:"host,omitempty" doc:"Ask to run outside the sandbox"`
}

// needKinds are what a command can ask for.
var needKinds = []permission.Kind{permission.Net, permission.Read, permission.Write, permission.Secret}

// Targets declares the command and its needs. Its paths are not among them: the
// kernel judges each as it is used. With no sandbox, the host is all there is.
func (a bashArgs) Targets() []permission.Target {
	if a.check() != nil {
		return nil // Nothing will run, so nobody is asked.
	}
	kind := permission.Run
	if a.Host || sandbox.Available() != nil {
		kind = permission.Host
	}
	targets := []permission.Target{kind.Of(a.Command)}
	for _, need := range a.Needs {
		targets = append(targets, permission.Target(need))
	}
	return targets
}

func (a bashArgs) check() error {
	if strings.ContainsRune(a.Command, 0) {
		return errors.New(`a command cannot hold a NUL byte. Produce one with printf '\0'`)
	}
	for _, need := range a.Needs {
		if t := permission.Target(need); !slices.Contains(needKinds, t.Kind()) || t.Value() == "" {
			return fmt.Errorf("the command was not run: %.200q in needs is not net:HOST[:PORT], read:PATH, write:PATH or secret:NAME", need)
		}
	}
	return nil
}

func (s *Shell) bash(ctx context.Context, env tool.Env, args bashArgs) (tool.Result, error) {
	if err := args.check(); err != nil {
		return tool.Result{}, err
	}
	if ctx.Err() != nil {
		return tool.Result{}, context.Cause(ctx)
	}
	session, done, err := s.session(env)
	if err != nil {
		return tool.Result{}, err
	}
	defer done()
	if args.Background {
		return background(ctx, session, env, args)
	}
	return foreground(ctx, session, env, args)
}

func foreground(ctx context.Context, s *session, env tool.Env, args bashArgs) (tool.Result, error) {
	j, err := s.start(env, args, &output{live: env.Output})
	if err != nil {
		return tool.Result{}, err
	}
	deadline := j.limit(cmp.Or(args.Timeout, defaultTimeout))
	select {
	case <-ctx.Done():
		j.stop(context.Cause(ctx))
	case <-j.exited:
		deadline.Stop()
		j.wait(ctx, grace)
	case <-j.done:
	}
	deadline.Stop()
	if j.finished() {
		return j.report(""), nil
	}

	if err := cmp.Or(context.Cause(ctx), s.makeRoom()); err != nil {
		j.stop(err)
		return j.report(""), nil
	}
	detach(ctx, s, j)
	return j.report(fmt.Sprintf("[What it left running is now background job %s.]", j.id)), nil
}

func background(ctx context.Context, s *session, env tool.Env, args bashArgs) (tool.Result, error) {
	if err := s.makeRoom(); err != nil {
		return tool.Result{}, err
	}
	j, err := s.start(env, args, &output{})
	if err != nil {
		return tool.Result{}, err
	}
	if args.Timeout > 0 {
		j.limit(args.Timeout)
	}
	detach(ctx, s, j)
	return tool.Result{Text: fmt.Sprintf("Started background job %s. Read or stop it with the job tool.", j.id)}, nil
}

// detach lets a job outlive its call, and its run too unless that is stopped.
func detach(run context.Context, s *session, j *job) {
	j.output.mute()
	s.add(j)
	context.AfterFunc(run, func() {
		if errors.Is(context.Cause(run), tool.ErrStopped) {
			j.stop(tool.ErrStopped)
		}
	})
}
