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
	"keel/internal/snip"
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

// otherVerbs are what else an action may be called. To list or to show is no action.
var otherVerbs = map[string]Action{
	"批准": Approve, "验收": Accept, "接受": Accept, "重试": Retry, "追加": Raise,
	"暂停": Pause, "继续": Resume, "恢复": Resume, "丢弃": Discard, "放弃": Discard, "取消": Cancel,
	"list": "", "show": "", "列表": "", "查看": "",
}

func parseOrder(line string) (o order, ok bool) {
	word, rest := firstWord(line)
	if o.action, ok = otherVerbs[word]; slices.Contains(Actions(), Action(word)) {
		o.action, ok = Action(word), true
	}
	if ok {
		word, rest = firstWord(rest)
	}
	if _, err := strconv.Atoi(word); err == nil && o.action == Approve && rest == "" {
		word, rest = "", word
	}
	o.id, o.rest = word, rest
	return o, (o.id == "" || isID(o.id)) && (o.rest == "" || o.action == Approve || o.action == Retry)
}

// firstWord returns that in lower case, and the rest as it was written.
func firstWord(line string) (word, rest string) {
	word, rest = snip.FirstWord(line)
	return strings.ToLower(word), rest
}

// IsOrder reports whether what follows /plan acts on a plan, and is no goal. "cancel my subscriptions" is a goal, since "my" is no id.
func IsOrder(line string) bool {
	_, ok := parseOrder(line)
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
		err = command.Misused("/plans [approve|pause|resume|accept|retry|raise|discard|cancel] [ID]")
	case o == order{}:
		outcome.Text, err = d.listInWords(ctx)
	case o.id == "":
		outcome.Text, err = d.obeyFor(ctx, session, o)
	default:
		outcome.Text, err = d.obey(ctx, o)
	}
	return outcome, err
}

// obeyFor takes an order with no id to mean the one plan that it fits, of the session's own or else of all.
// What cannot be undone is never done by a guess to another conversation's plan, nor during planning to any but the draft.
func (d *Desk) obeyFor(ctx context.Context, session string, o order) (string, error) {
	page, err := d.records(ctx, Filter{Statuses: []Status{Drafted, Queued, Running, Waiting, NeedsUser, Paused}}, "", listed)
	_, planning, unread := d.earlierMode(ctx, session)
	if err = cmp.Or(err, unread); err != nil {
		return "", err
	}
	leaving := planning && (o.action == Discard || o.action == Cancel)
	harmless := o.action == Pause || o.action == Resume || o.action == Approve && o.rest == ""
	fitting := slices.DeleteFunc(page.Items, func(r *record) bool { return r.allows(o.action) != nil || leaving && r.Approved > 0 })
	if own := slices.DeleteFunc(slices.Clone(fitting), func(r *record) bool { return r.Session != session }); len(own) > 0 || !harmless {
		fitting = own
	}
	switch {
	case len(fitting) == 1 && page.Next == "":
		o.id = fitting[0].ID
		return d.obey(ctx, o)
	case len(fitting) == 0 && leaving:
		return lang.T("Planning is over, and the session has its earlier mode again."), d.endPlanning(ctx, session)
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
