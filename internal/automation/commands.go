package automation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

const (
	commandArgs = "[run|pause|resume|remove NAME]"
	// commandLists is how many automations the command lists.
	commandLists = 30
)

// Command returns /automations. It has every automation, so chats keep it from guests.
func (s *Scheduler) Command() command.Command {
	return command.Command{
		Name: "automations", Args: commandArgs, Help: lang.T("List the automations, or run, pause, resume or remove one"),
		Run: func(ctx context.Context, _, args string) (outcome command.Outcome, err error) {
			if words := strings.Fields(args); len(words) == 0 {
				outcome.Text, err = s.listInWords(ctx)
			} else {
				outcome.Text, err = s.command(ctx, strings.ToLower(words[0]), strings.Join(words[1:], " "))
			}
			return outcome, err
		},
	}
}

func (s *Scheduler) command(ctx context.Context, verb, name string) (string, error) {
	verb = cmp.Or(map[string]string{"运行": "run", "暂停": "pause", "恢复": "resume", "删除": "remove"}[verb], verb)
	if name == "" || !slices.Contains([]string{"run", "pause", "resume", "remove"}, verb) {
		return "", command.Misused("/automations " + commandArgs)
	}
	a, err := Find(ctx, name, s.Get, s.List)
	if err != nil {
		return "", err
	}
	switch verb {
	case "run":
		_, err = s.RunNow(ctx, a.ID)
		return lang.T("%q has started, and its result goes to %s.", a.Name, a.To.Words()), err
	case "remove":
		return lang.T("%q is removed.", a.Name), s.Delete(ctx, a.ID)
	case "pause":
		a, err = s.Pause(ctx, a.ID)
	case "resume":
		a, err = s.Resume(ctx, a.ID)
	}
	return strings.TrimSpace(a.Summary() + "\n" + a.Warning), err
}

func (s *Scheduler) listInWords(ctx context.Context) (string, error) {
	page, err := s.List(ctx, Filter{Only: "current"}, "", commandLists)
	if len(page.Items) == 0 {
		return lang.T("No automation is due. Ask for one, as in \"Remind me at six to water the plants\"."), err
	}
	var lines []string
	for _, a := range page.Items {
		lines = append(lines, a.Summary())
	}
	if page.Next != "" {
		lines = append(lines, lang.T("These are the newest; the web app and `keel automation list` have them all."))
	}
	return strings.TrimSpace(strings.Join(append(lines, page.Items[0].Warning), "\n")), err
}

// Summary says in a line when an automation fires, and how it stands.
func (a Automation) Summary() string {
	parts := []string{a.Words}
	if a.NextWords != "" {
		parts = append(parts, lang.T("next %s", a.NextWords))
	}
	switch a.State {
	case Paused:
		parts = append(parts, lang.T("paused"))
	case Working:
		parts = append(parts, lang.T("running now"))
	case Failing:
		parts = append(parts, lang.T("failed last time"))
	case Over:
		parts = append(parts, lang.T("nothing more is due"))
	}
	return a.Name + " — " + strings.Join(parts, " · ")
}

// Find returns the automation that has an id, or else the only one that has a name in any case.
// It asks through get and list, so that a client of the API can use it too.
func Find(ctx context.Context, name string, get func(context.Context, string) (Automation, error),
	list func(context.Context, Filter, string, int) (store.Page[Automation], error),
) (Automation, error) {
	name = snip.OneLine(name)
	if name != "" && !strings.ContainsAny(name, " ./") {
		if a, err := get(ctx, name); fault.KindOf(err) != fault.NotFound {
			return a, err
		}
	}
	var named []Automation
	for page, more := (store.Page[Automation]{}), true; more; more = page.Next != "" {
		var err error
		if page, err = list(ctx, Filter{Words: fmt.Sprintf("%.200s", name)}, page.Next, 200); err != nil {
			return Automation{}, err
		}
		named = append(named, slices.DeleteFunc(page.Items, func(a Automation) bool { return !strings.EqualFold(a.Name, name) })...)
	}
	switch len(named) {
	case 0:
		return Automation{}, fault.NotFound.Mark(lang.Errorf("No automation has the name or id %.60q; /automations and `keel automation list` show them.", name))
	case 1:
		return named[0], nil
	}
	var choices strings.Builder
	for _, a := range named[:min(len(named), commandLists)] {
		fmt.Fprintf(&choices, "\n%s  %s", a.ID, a.Summary())
	}
	return Automation{}, invalid(lang.Errorf("%d automations have that name, so give the id of one:%s", len(named), choices.String()))
}
