package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"keel/internal/card"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/skill"
	"keel/internal/store"
	"keel/internal/tool"
)

// inward arguments have no targets: a team's tools change only Keel's own records, and each worker passes the gate for itself.
type inward struct{}

func (inward) Targets() []permission.Target { return nil }

var errReadOnly = errors.New("this session is read-only, so nothing was done. Tell the user what you would do")

// A leading call is one that a project's present leader makes.
type leading struct {
	tool.Env
	leader journal.Session
}

// forLeader defines a tool that finds at each call whether its caller still leads. The project's lock keeps that true until it returns.
func forLeader[A tool.Args](t *Teams, name, description string, effect tool.Effect, run func(context.Context, leading, A) (string, error)) tool.Tool {
	return tool.New(name, description, effect, func(ctx context.Context, env tool.Env, args A) (tool.Result, error) {
		defer t.lock(env.Created.Project)()
		leader, err := t.incumbent(ctx, env.Created.Project)
		switch {
		case err != nil:
			return tool.Result{}, err
		case leader.ID != env.Session:
			return tool.Result{}, errors.New("you do not lead this project any more, so nothing was done. Tell the user")
		case effect != tool.ReadOnly && env.Workspace.ReadOnly:
			return tool.Result{}, errReadOnly
		}
		text, err := run(ctx, leading{env, leader}, args)
		if spent, ok := errors.AsType[roundsSpent](err); ok {
			return tool.Result{Text: spent.Error(), Notice: spent.notice(), Failed: true}, nil
		}
		return resultOf(text, err)
	})
}

// resultOf drops the words of success from a call that failed, since the model would be shown both.
func resultOf(text string, err error) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: text}, nil
}

func (t *Teams) leaderTools() []tool.Tool {
	return []tool.Tool{
		forLeader(t, "spawn_worker", "Add a lasting, named worker. It starts with no context but its card and role, and does nothing until it has a task.", tool.Idempotent, t.spawnWorker),
		forLeader(t, "message_worker", "Give a worker a task, after any that it has. It returns at once; the result comes later as a report.", tool.Idempotent, t.messageWorker),
		forLeader(t, "list_workers", "List the workers, how each stands, and the roles.", tool.ReadOnly, t.listWorkers),
		forLeader(t, "read_worker_session", "Read a digest of a worker's latest turns, without disturbing it.", tool.ReadOnly, t.readWorker),
		forLeader(t, "stop_worker", "Interrupt a worker, and drop the tasks that it has queued.", tool.Idempotent, t.stopWorker),
		forLeader(t, "create_card", "Add a card to the board.", tool.Idempotent, t.createCard),
		forLeader(t, "list_cards", "List the board's cards.", tool.ReadOnly, t.listCards),
		forLeader(t, "read_card", "Read a card.", tool.ReadOnly, t.readCard),
		forLeader(t, "update_card", "Change a card that you have read.", tool.Idempotent, t.updateCard),
		forLeader(t, "close_card", "Mark a card done, which frees its workers.", tool.Idempotent, t.closeCard),
		forLeader(t, "assign_worker", "Put a worker in a slot of a card, or with no card free it.", tool.Idempotent, t.assignWorker),
		forLeader(t, "link_card", "Add a link to a card, or remove one.", tool.Idempotent, t.linkCard),
		forLeader(t, "set_up_handbooks", "Load the skill that writes LEADER.md and SLOTS.md, or record that the user wants neither.", tool.Idempotent, t.setUpHandbooks),
	}
}

type spawnArgs struct {
	inward
	Name     string   `json:"name"`
	Card     card.Ref `json:"card,omitempty"`
	Role     string   `json:"role,omitempty"`
	Task     string   `json:"task,omitempty" doc:"Its first"`
	Worktree bool     `json:"worktree,omitempty" doc:"It edits a git worktree of its own, which you merge_worktree after each report"`
}

func (t *Teams) spawnWorker(ctx context.Context, call leading, args spawnArgs) (string, error) {
	tasked := strings.TrimSpace(args.Task) != ""
	if tasked {
		if err := t.spendRound(call); err != nil {
			return "", err
		}
	}
	w, err := t.hire(ctx, call, Teammate{Name: args.Name, Role: args.Role, Card: int(args.Card)}, args.Worktree)
	if err != nil || !tasked {
		return fmt.Sprintf("Added %s. Give it a task with message_worker.", w.line()), err
	}
	if err := t.send(ctx, call, w, args.Task); err != nil {
		return "", fmt.Errorf("%s was added, but has no task: %w", w.line(), err)
	}
	return fmt.Sprintf("Added %s. %s", w.line(), reportFollows), nil
}

const reportFollows = "It has the task. Its report comes by itself once you have ended your turn, so do not wait or poll."

type messageArgs struct {
	inward
	Worker string `json:"worker" doc:"Its name"`
	Text   string `json:"text"`
}

func (t *Teams) messageWorker(ctx context.Context, call leading, args messageArgs) (string, error) {
	w, err := t.worker(ctx, call.leader.ProjectID, args.Worker)
	if err != nil {
		return "", err
	}
	if problem := t.shelf.of(call.Created).slots.Problem; problem != "" && w.Role != "" {
		return "", fmt.Errorf("nothing was sent, since %q would work without its role's instructions and model until SLOTS.md is mended. %s", w.Name, problem)
	}
	if err := t.spendRound(call); err != nil {
		return "", err
	}
	return reportFollows, t.send(ctx, call, w, args.Text)
}

// send starts an errand, which keeps no more than the turn that it comes from.
func (t *Teams) send(ctx context.Context, call leading, w Teammate, text string) error {
	retention, err := t.Engine.Journal.Retention(ctx, journal.RunID{Session: call.Session, Number: call.Run})
	worker, unread := t.Engine.Journal.Session(ctx, w.SessionID)
	if err = cmp.Or(err, unread); err == nil && worker.Dir != call.leader.Dir {
		err = t.Worktrees.Freshen(ctx, call.Workspace, worker.Dir)
	}
	if err == nil {
		_, err = t.Engine.Submit(ctx, w.SessionID, journal.Input{ID: call.Key, Source: fromLeader, ByAgent: true, Text: text, Retention: retention})
	}
	return err
}

// roundsSpent is the limit that a leader has reached.
type roundsSpent int

func (r roundsSpent) Error() string {
	return fmt.Sprintf("Nothing was sent: you have given out work in %d turns since the user last spoke, which is the limit. "+
		"Tell the user how things stand, and end your turn. Their next message lifts it.", int(r))
}

func (r roundsSpent) notice() string {
	return lang.T("The leader has given out work in %d turns without a word from you, so it gives out no more. Write to it to go on; team.rounds sets the limit.", int(r))
}

// spendRound counts the leader's turn, once, among those that gave out work. Each report may start
// a turn, and each turn an errand, so without this two agents could talk for ever.
func (t *Teams) spendRound(call leading) error {
	most, within := t.Config.Config().Team.MostRounds(), false
	err := t.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`UPDATE leaders SET rounds = rounds + 1, counted = $2 WHERE session_id = $1 AND counted <> $2 AND rounds < $3`, call.Session, call.Run, most)
		tx.Get(&within, `SELECT counted = $2 FROM leaders WHERE session_id = $1`, call.Session, call.Run)
		return nil
	})
	if err == nil && !within {
		return roundsSpent(most)
	}
	return err
}

// line describes a worker to a model.
func (w Teammate) line() string {
	text := fmt.Sprintf("%q", w.Name)
	if w.Role != "" {
		text += " as " + w.Role
	}
	if w.Card != 0 {
		text += fmt.Sprintf(" on card #%d", w.Card)
	}
	return text
}

func (w Teammate) state() string {
	return cmp.Or(map[Light]string{Running: "working", NeedsYou: "waiting for the user"}[w.Light], "idle")
}

func (t *Teams) listWorkers(ctx context.Context, call leading, _ inward) (string, error) {
	all, err := t.teammates(ctx, workers, call.leader.ProjectID)
	var lines []string
	for _, w := range all {
		lines = append(lines, w.line()+": "+w.state())
	}
	text, books := cmp.Or(strings.Join(lines, "\n"), "There are no workers."), t.shelf.of(call.Created)
	return text + "\n" + cmp.Or(books.slots.Problem, "Roles: "+cmp.Or(books.roleNames(), "none are defined.")), err
}

type readArgs struct {
	inward
	Worker string `json:"worker"`
	Turns  int    `json:"turns,omitempty" minimum:"0" maximum:"10" doc:"Default 3"`
}

func (t *Teams) readWorker(ctx context.Context, call leading, args readArgs) (string, error) {
	w, err := t.worker(ctx, call.leader.ProjectID, args.Worker)
	if err != nil {
		return "", err
	}
	return t.digest(ctx, w, journal.RunID{Session: call.Session, Number: call.Run}, cmp.Or(args.Turns, 3))
}

type stopArgs struct {
	inward
	Worker  string `json:"worker"`
	Dismiss bool   `json:"dismiss,omitempty" doc:"Also take it off the team, for good"`
}

func (t *Teams) stopWorker(ctx context.Context, call leading, args stopArgs) (string, error) {
	w, err := t.worker(ctx, call.leader.ProjectID, args.Worker)
	if args.Dismiss && call.Again() && fault.KindOf(err) == fault.NotFound {
		return fmt.Sprintf("%q is off the team.", args.Worker), nil
	} else if err != nil {
		return "", err
	}
	if args.Dismiss {
		return fmt.Sprintf("Dismissed %q.", w.Name), t.dismiss(ctx, w)
	}
	stopped, err := t.stop(ctx, w.SessionID)
	if stopped == 0 {
		return fmt.Sprintf("%q has nothing running.", w.Name), err
	}
	return fmt.Sprintf("Stopped %q. It keeps its context, and can be given another task.", w.Name), err
}

type setUpArgs struct {
	inward
	Decline bool `json:"decline,omitempty"`
}

func (t *Teams) setUpHandbooks(_ context.Context, call leading, args setUpArgs) (string, error) {
	if args.Decline {
		return "Remembered. Do not offer them again.", t.decline(call.leader.ProjectID)
	}
	return skill.Builtin(setupSkill)
}
