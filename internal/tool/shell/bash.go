package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"keel/internal/permission"
	"keel/internal/tool"
)

const (
	defaultTimeout = 120 // Seconds.
	// grace lets what a command left behind end by itself, as the far end of
	// a process substitution soon does, before it is made a job.
	grace = 200 * time.Millisecond
)

type bashArgs struct {
	Command    string `json:"command"`
	Timeout    int    `json:"timeout,omitempty" minimum:"0" maximum:"86400" doc:"Seconds, default 120"`
	Background bool   `json:"background,omitempty" doc:"Return a job id at once"`
}

// Targets declares nothing: the kernel judges each path as it is used.
func (bashArgs) Targets() []permission.Target { return nil }

func (s *Shell) bash(ctx context.Context, env tool.Env, args bashArgs) (tool.Result, error) {
	if strings.ContainsRune(args.Command, 0) {
		return tool.Result{}, errors.New(`a command cannot hold a NUL byte. Produce one with printf '\0'`)
	}
	if ctx.Err() != nil {
		return tool.Result{}, context.Cause(ctx)
	}
	session, err := s.session(env.Session)
	if err != nil {
		return tool.Result{}, err
	}
	if args.Background {
		return background(ctx, session, env, args)
	}
	return foreground(ctx, session, env, args)
}

func foreground(ctx context.Context, s *session, env tool.Env, args bashArgs) (tool.Result, error) {
	j, err := s.start(env.Workspace, args.Command, &output{live: env.Output})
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
		return j.report(env.Workspace, ""), nil
	}

	if err := cmp.Or(context.Cause(ctx), s.makeRoom()); err != nil {
		j.stop(err)
		return j.report(env.Workspace, ""), nil
	}
	detach(ctx, s, j)
	return j.report(env.Workspace, fmt.Sprintf("[What it left running is now background job %s.]", j.id)), nil
}

func background(ctx context.Context, s *session, env tool.Env, args bashArgs) (tool.Result, error) {
	if err := s.makeRoom(); err != nil {
		return tool.Result{}, err
	}
	j, err := s.start(env.Workspace, args.Command, &output{})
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
