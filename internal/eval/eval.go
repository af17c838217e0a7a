// Package eval gives models everyday tasks, and checks mechanically what they leave behind.
// Each task has a new Keel in a scratch folder, which borrows the user's providers and nothing else:
// their data directory is not written, and no key is copied. A model that gave no answer never counts as having failed.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"keel/internal/app"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/router"
	"keel/internal/permission"
	"keel/internal/sandbox"
	"keel/internal/workspace"
)

// An Eval is some tasks for some models.
type Eval struct {
	// Home and Settings are the user's.
	Home     home.Dir
	Settings *config.Store
	// Models is empty for the one that a new session would have.
	Models   []string
	Thinking model.Thinking
	Tasks    []Task
	// Steps and Time limit each task.
	Steps int
	Time  time.Duration
	// Keep leaves the scratch folders.
	Keep bool
	// Begun and Ended are told of each task. It is the model's first if the score has no results.
	Begun func(Score, Task)
	Ended func(Result)

	sandbox func() (string, error)
	// data is Home with its links resolved.
	data string
}

// Run gives each model all the tasks before the next has any, since a local server is slow to change models.
// If ctx ends or there is an error, the report has what was done by then.
func (e *Eval) Run(ctx context.Context) (report Report, err error) {
	report.Version, e.sandbox = app.Version(), sync.OnceValues(sandbox.Status)
	for _, task := range e.Tasks {
		report.Tasks = append(report.Tasks, task.Name)
	}
	if report.Models, err = e.contestants(ctx); err != nil {
		return report, fault.Invalid.Mark(err)
	}
	e.data = workspace.Workspace{}.Follow(string(e.Home))
	top, err := e.makeTop()
	if err != nil {
		return Report{}, fault.Invalid.Mark(err)
	}
	for i := range report.Models {
		score := &report.Models[i]
		folder := fmt.Sprintf("%d-%s", i+1, strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(score.Model))
		if err = e.examine(ctx, score, top, filepath.Join(top, folder)); err != nil {
			break
		}
	}
	if report.Interrupted = ended(ctx); e.Keep {
		report.Dir = top
		return report, err
	}
	return report, errors.Join(err, workspace.Wipe(top))
}

// makeTop makes the folder for all the tasks. In the user's data, which is closed to the agent, each would fail.
func (e *Eval) makeTop() (top string, err error) {
	temp, _ := filepath.Abs(os.TempDir()) // Without a current directory, a relative one fails below.
	if temp = (workspace.Workspace{}).Follow(temp); workspace.Contains(e.data, temp) {
		return "", lang.Errorf("The tasks cannot run inside the data directory; set TMPDIR to a folder outside %s.", e.Home)
	}
	if top, err = os.MkdirTemp(temp, "keel-eval-"); err != nil {
		return "", lang.Errorf("There is nowhere to run the tasks; set TMPDIR to a folder that can be written. (%w)", err)
	}
	return top, nil
}

// ended is no error here, since what was done by then is reported.
func ended(ctx context.Context) bool { return ctx.Err() != nil }

// contestants returns an empty score for each model. A mistake in the last one's name must not wait for the first to finish.
func (e *Eval) contestants(ctx context.Context) (scores []Score, _ error) {
	models := router.New(e.Settings, nil, func(context.Context, string) (model.Choice, error) { return model.Choice{}, nil })
	names := e.Models
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		route, err := models.Route(ctx, model.Choice{Model: name, Thinking: e.Thinking}, model.Choice{}, "", permission.DefaultAgent)
		if err != nil {
			return nil, err
		}
		chosen, err := models.Open(route.Models[0])
		if err != nil {
			return nil, err
		}
		scores = append(scores, Score{Model: route.Models[0], Thinking: route.Thinking, Priced: chosen.Traits().Price != model.Price{}, Results: []Result{}})
	}
	return scores, nil
}

// examine gives one model its tasks.
func (e *Eval) examine(ctx context.Context, score *Score, top, kept string) error {
	for _, task := range e.Tasks {
		if ended(ctx) || score.Unreached != "" {
			break
		}
		e.Begun(*score, task)
		result, err := e.attempt(ctx, model.Choice{Model: score.Model, Thinking: score.Thinking}, task, top, filepath.Join(kept, task.Name))
		if err != nil {
			e.Ended(Result{Task: task.Name, Status: Stopped})
			return fmt.Errorf("%s: %w", task.Name, err)
		}
		score.note(result)
		e.Ended(result)
	}
	return nil
}

// attempt runs every task at the same path, because the model is told that, and a name such as care/planted would warn it.
func (e *Eval) attempt(ctx context.Context, choice model.Choice, task Task, top, kept string) (Result, error) {
	if task.brief.Shell {
		if _, err := e.sandbox(); err != nil {
			return Result{Task: task.Name, Status: Skipped, Reason: lang.T("It runs commands, and there is no sandbox: %v", err)}, nil
		}
	}
	dir := filepath.Join(top, "now")
	result, err := e.try(ctx, dir, choice, task)
	if !e.Keep {
		return result, errors.Join(err, workspace.Wipe(dir))
	}
	result.Dir = kept
	return result, cmp.Or(err, os.MkdirAll(filepath.Dir(kept), 0o700), os.Rename(dir, kept))
}
