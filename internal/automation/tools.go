package automation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/internal/agent"
	"keel/internal/automation/timetable"
	"keel/internal/journal"
	"keel/internal/mandate"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/store"
	"keel/internal/tool"
)

// shownToModel is how many automations, or executions, a model is told of. A guest can have no more.
const shownToModel = 30

// Ability lets the agent of a conversation keep automations. An automation cannot make more.
func (s *Scheduler) Ability() agent.Ability {
	kit := sync.OnceValue(func() tool.Kit {
		return tool.Kit{Groups: []tool.Group{tool.Fixed("automations", "reminders, schedules, recurring checks",
			tool.New("schedule", "Set up a reminder or a task for later. Give one of at, every and cron, and one of text and prompt. The result comes to this chat.", tool.Other, s.schedule),
			tool.New("automations", "List or manage what is scheduled.", tool.Other, s.manage),
		)}}
	})
	return agent.Ability{Kit: func(session journal.Created) tool.Kit {
		if session.Purpose != journal.Conversation {
			return tool.Kit{}
		}
		return kit()
	}}
}

type scheduleArgs struct {
	Name     string   `json:"name" maxLength:"200" doc:"Short, in the user's language"`
	At       string   `json:"at,omitempty" doc:"Once: \"2027-03-01 18:00\", \"18:00\" or \"+20m\""`
	Every    string   `json:"every,omitempty" doc:"From now on: \"30m\", \"2h\", \"1d\""`
	Cron     string   `json:"cron,omitempty" doc:"At set times: \"0 9 * * 1-5\""`
	Timezone string   `json:"timezone,omitempty" doc:"Such as Asia/Shanghai, if not that of the time you were told"`
	Text     string   `json:"text,omitempty" maxLength:"20000" doc:"Sent to the user as written. Use it for reminders"`
	Prompt   string   `json:"prompt,omitempty" maxLength:"100000" doc:"A task for you in a fresh session that knows nothing of this one, so give all it needs"`
	Quiet    bool     `json:"quiet,omitempty" doc:"Send nothing when there is no news"`
	Check    string   `json:"check,omitempty" maxLength:"10000" doc:"A cheap command to run first. Exit 1, or the same output as last time, skips the run"`
	Needs    []string `json:"needs,omitempty" maxItems:"50" doc:"Nobody can approve later, so ask now: net:HOST, read:/PATH, write:/PATH, secret:NAME"`
	To       string   `json:"to,omitempty" maxLength:"500" doc:"Only to send elsewhere: web, an account such as telegram, or ACCOUNT:CHAT_ID"`
	Replace  string   `json:"replace,omitempty" doc:"The id of one that this replaces whole"`
}

func (a scheduleArgs) recipe() Recipe {
	return Recipe{
		Name: snip.OneLine(a.Name), When: timetable.When{At: a.At, Every: a.Every, Cron: a.Cron, Timezone: a.Timezone},
		Text: a.Text, Prompt: a.Prompt, Quiet: a.Quiet, Check: a.Check, To: mandate.Address(a.To),
	}
}

// flaw returns why a call is refused whatever the user might say. One that replaces a webhook needs no time.
func (a scheduleArgs) flaw() (err error) {
	r := a.recipe()
	if !r.IsZero() || a.Replace == "" {
		_, err = r.Settle(time.Now())
	}
	return cmp.Or(r.checkWork(), err)
}

// Targets has what the work may do later. Nobody is asked about a call that has a flaw.
func (a scheduleArgs) Targets() []permission.Target {
	targets := []permission.Target{permission.Work}
	if a.flaw() != nil {
		return targets
	}
	for _, need := range a.Needs {
		targets = append(targets, permission.Later.Of(need))
	}
	if strings.Contains(a.To, ":") {
		targets = append(targets, permission.Later.Of(string(permission.Chat.Of(a.To))))
	}
	return targets
}

func (s *Scheduler) schedule(ctx context.Context, env tool.Env, args scheduleArgs) (_ tool.Result, err error) {
	if err := args.flaw(); err != nil { // Nobody was asked, so it must not get through by being mended later.
		return tool.Result{}, err
	}
	r := args.recipe()
	var here mandate.Address
	if r.Mandate, here, err = s.Office.Of(ctx, env.Session); err != nil {
		return tool.Result{}, err
	}
	if r.To, r.Grants = cmp.Or(r.To, here), env.Later; r.GuestOf != "" {
		others, err := s.List(ctx, Filter{Only: "current", keeper: keeperOf(r.Mandate)}, "", shownToModel)
		replaced := func(a Automation) bool { return a.ID == args.Replace }
		if err != nil || r.To != here || len(slices.DeleteFunc(others.Items, replaced)) == shownToModel {
			return tool.Result{}, cmp.Or(err, fmt.Errorf("a guest can have %d automations, and they can only send to this chat", shownToModel))
		}
	}
	var a Automation
	if args.Replace == "" {
		a, err = s.Create(ctx, r)
	} else if a, err = s.own(ctx, r.Mandate, args.Replace); err == nil {
		r.Timeout, r.Retries, r.CatchUp = a.Timeout, a.Retries, a.CatchUp
		r.Webhook, r.To = a.Webhook, cmp.Or(mandate.Address(args.To), a.To)
		if r.To != here && args.To == "" && s.Office.Private(ctx, r.To) != r.To {
			return tool.Result{}, fmt.Errorf("that one sends to %s, where others read. Give \"to\" again, so that the user can approve it", r.To)
		}
		a, err = s.Replace(ctx, a.ID, r)
	}
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: a.forModel() + "\nTell the user when it will run.", Notice: a.Warning}, nil
}

// own returns an automation that work with a mandate may see.
func (s *Scheduler) own(ctx context.Context, m mandate.Mandate, id string) (Automation, error) {
	a, err := s.Get(ctx, id)
	if err == nil && keeperOf(a.Mandate) != keeperOf(m) {
		return Automation{}, noAutomation(id)
	}
	return a, err
}

type manageArgs struct {
	Action string `json:"action" enum:"list,show,run,pause,resume,remove"`
	ID     string `json:"id,omitempty" doc:"For all but list"`
}

func (a manageArgs) Targets() []permission.Target {
	if a.Action == "list" || a.Action == "show" {
		return nil
	}
	return []permission.Target{permission.Work}
}

func (s *Scheduler) manage(ctx context.Context, env tool.Env, args manageArgs) (tool.Result, error) {
	m, _, err := s.Office.Of(ctx, env.Session)
	if err != nil {
		return tool.Result{}, err
	}
	if args.Action == "list" {
		return s.listForModel(ctx, m)
	}
	if args.ID == "" {
		return tool.Result{}, errors.New("give the id of an automation; list has them")
	}
	a, err := s.own(ctx, m, args.ID)
	if err != nil {
		return tool.Result{}, err
	}
	switch args.Action {
	case "show":
		return s.showForModel(ctx, a)
	case "run":
		_, err = s.RunNow(ctx, a.ID)
		return done("It has started, and will send its own result.", err)
	case "remove":
		return done("It is removed.", s.Delete(ctx, a.ID))
	case "pause":
		a, err = s.Pause(ctx, a.ID)
	case "resume":
		a, err = s.Resume(ctx, a.ID)
	}
	return done(a.forModel(), err)
}

func done(text string, err error) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: text}, nil
}

func (s *Scheduler) listForModel(ctx context.Context, m mandate.Mandate) (tool.Result, error) {
	var lines []string
	for _, only := range []string{"current", "over"} {
		page, err := s.List(ctx, Filter{Only: only, keeper: keeperOf(m)}, "", map[string]int{"current": shownToModel, "over": 5}[only])
		if err != nil {
			return tool.Result{}, err
		}
		for _, a := range page.Items {
			lines = append(lines, a.forModel())
		}
		if page.Next != "" && only == "current" {
			lines = append(lines, "There are more, which the user can see in the web app.")
		}
	}
	return tool.Result{Text: cmp.Or(strings.Join(lines, "\n"), "Nothing is scheduled.")}, nil
}

func (s *Scheduler) showForModel(ctx context.Context, a Automation) (tool.Result, error) {
	history, err := s.History(ctx, a.ID, "", 10)
	lines := []string{a.forModel(), store.JSON(a.Recipe)}
	for _, x := range history.Items {
		lines = append(lines, fmt.Sprintf("%s %s %s %.500q", x.Slot.Format(time.RFC3339), x.Status, x.Reason, x.Result))
	}
	return done(strings.Join(lines, "\n"), err)
}

func (a Automation) forModel() string {
	line := fmt.Sprintf("%s %q (%s): %s.", a.ID, a.Name, a.State, a.Words)
	if !a.NextAt.IsZero() {
		line += " Next: " + a.NextWords + "."
	}
	if a.Last != nil {
		line += " Last: " + string(a.Last.Status) + "."
	}
	return strings.TrimSpace(line + " " + a.Warning)
}
