package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/tool"
)

// maxWait caps one wait for a job, in seconds.
const maxWait = 60

var errStopRequested = errors.New("stopped as requested")

type jobArgs struct {
	ID      string `json:"id,omitempty"`
	Wait    int    `json:"wait,omitempty" doc:"Seconds to wait for its end, up to 60"`
	Stop    bool   `json:"stop,omitempty"`
	Forward int    `json:"forward,omitempty" minimum:"0" maximum:"65535" doc:"Port to open to the user"`
}

func (jobArgs) Targets() []permission.Target { return nil }

func (s *Shell) job(ctx context.Context, env tool.Env, args jobArgs) (tool.Result, error) {
	session, done, err := s.session(env)
	if err != nil {
		return tool.Result{}, err
	}
	defer done()
	jobs := session.list()
	if args.ID == "" && !args.Stop && args.Forward == 0 {
		return tool.Result{Text: describe(jobs)}, nil
	}
	i := slices.IndexFunc(jobs, func(j *job) bool { return j.id == args.ID })
	if i < 0 {
		return tool.Result{}, fmt.Errorf("no job has the id %q. A job is forgotten once its end has been read, a day after its end, or when Keel restarts.\n%s", args.ID, describe(jobs))
	}

	j := jobs[i]
	if args.Stop {
		j.stop(errStopRequested)
	}
	state := "[Still running.]"
	if args.Forward > 0 && !j.finished() {
		if url, err := j.forward(args.Forward); err == nil {
			state = fmt.Sprintf("[Until the job ends, the user can open its port %d at %s ]", args.Forward, url)
		} else if j.ctx.Err() == nil {
			return tool.Result{}, err
		}
	}
	j.wait(ctx, time.Duration(min(args.Wait, maxWait))*time.Second)
	if !j.finished() {
		return j.progress(state), nil
	}
	session.remove(j)
	return j.report("[The job has ended.]"), nil
}

func describe(jobs []*job) string {
	if len(jobs) == 0 {
		return "There are no background jobs."
	}
	rows := make([]string, len(jobs))
	for i, j := range jobs {
		state := "running"
		if j.finished() {
			state = "ended"
		}
		rows[i] = fmt.Sprintf("%s (%s): %.100s", j.id, state, snip.OneLine(j.command))
	}
	return tool.Lines(rows...)
}
