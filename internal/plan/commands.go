package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/lang"
)

const (
	// slash starts the commands that answer a plan in a conversation.
	slash = "/plans"
	// listed is how many plans the command shows.
	listed = 20
)

// Commands returns /plan and /plans.
func (d *Desk) Commands() []command.Command {
	return []command.Command{
		{Name: "plan", Args: "GOAL", Help: lang.T("Have a plan drafted, and change nothing until you approve it"), Run: d.planCommand},
		{Name: "plans", Args: "[ACTION] [ID]", Help: lang.T("List or show plans; approve, pause, resume, accept, retry, raise, discard or cancel one"), Run: d.plansCommand},
	}
}

// An order is a line that acts on a plan: ACTION, ID or both, and then the rest.
type order struct {
	action   Action
	id, rest string
}

func parseOrder(line string) (o order, ok bool) {
	word, rest, _ := strings.Cut(line, " ")
	if o.action = Action(strings.ToLower(word)); slices.Contains(Actions(), o.action) {
		word, rest, _ = strings.Cut(strings.TrimSpace(rest), " ")
	} else {
		o.action = ""
	}
	o.id, o.rest = strings.ToLower(word), strings.TrimSpace(rest)
	return o, (o.id == "" || isID(o.id)) && (o.rest == "" || o.action == Approve || o.action == Retry)
}

// IsOrder reports whether what follows /plan acts on a plan, and is no goal. "cancel my subscriptions" is a goal, since "my" is no id.
func IsOrder(line string) bool {
	_, ok := parseOrder(strings.TrimSpace(line))
	return ok
}

func (d *Desk) planCommand(ctx context.Context, session, line string) (command.Outcome, error) {
	if IsOrder(line) {
		return d.plansCommand(ctx, session, line)
	}
	return d.Begin(ctx, session, command.Input(ctx, line))
}

func (d *Desk) plansCommand(ctx context.Context, session, line string) (outcome command.Outcome, err error) {
	switch o, ok := parseOrder(line); {
	case !ok:
		err = fault.Invalid.Mark(lang.Errorf("Write it as: %s", "/plans [approve|pause|resume|accept|retry|raise|discard|cancel] [ID]"))
	case line == "":
		outcome.Text, err = d.listInWords(ctx)
	case o.id == "":
		outcome.Text, err = d.obeyFor(ctx, session, o)
	default:
		outcome.Text, err = d.obey(ctx, o)
	}
	return outcome, err
}

// obeyFor takes an order with no id to mean the one plan that it fits, of the session's own or else of all.
func (d *Desk) obeyFor(ctx context.Context, session string, o order) (string, error) {
	page, err := d.records(ctx, Filter{Statuses: []Status{Drafted, Queued, Running, Waiting, NeedsUser, Paused}}, "", listed)
	if err != nil {
		return "", err
	}
	fitting := slices.DeleteFunc(page.Items, func(r *record) bool { return r.allows(o.action) != nil })
	if own := slices.DeleteFunc(slices.Clone(fitting), func(r *record) bool { return r.Session != session }); len(own) > 0 || o.action == Discard || o.action == Cancel {
		fitting = own // What cannot be undone is never done to another conversation's plan by a guess.
	}
	if len(fitting) == 1 && page.Next == "" {
		o.id = fitting[0].ID
		return d.obey(ctx, o)
	}
	if _, planning, err := d.earlierMode(ctx, session); err != nil || planning && len(fitting) == 0 && (o.action == Discard || o.action == Cancel) {
		return lang.T("Planning is over, and the session has its earlier mode again."), cmp.Or(err, d.endPlanning(ctx, session))
	}
	return "", fault.Invalid.Mark(lang.Errorf("Say which plan, as in /plans %s ID. /plans lists them.", o.action))
}

// obey shows a plan rather than approve it, unless the order names a version.
func (d *Desk) obey(ctx context.Context, o order) (string, error) {
	if o.action == "" || o.action == Approve && o.rest == "" {
		p, err := d.Get(ctx, o.id)
		return p.Describe(slash), err
	}
	with := Particulars{Note: o.rest}
	with.Version, _ = strconv.Atoi(o.rest) // Approval says what is wrong with none.
	p, err := d.Do(ctx, o.id, o.action, with)
	return p.Terms.Title + "\n" + p.Brief(), err
}

func (d *Desk) listInWords(ctx context.Context) (string, error) {
	page, err := d.List(ctx, Filter{}, "", listed)
	var lines []string
	for _, p := range page.Items {
		lines = append(lines, fmt.Sprintf("%s  %s: %s", p.ID, p.Terms.Title, p.Summary))
	}
	if page.Next != "" {
		lines = append(lines, lang.T("There are more; `keel plan list` shows them all."))
	}
	return cmp.Or(strings.Join(lines, "\n"), lang.T("There are no plans; /plan GOAL has one drafted.")), err
}
