package room

import (
	"context"
	"strings"

	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/lang"
)

const commandArgs = "[add|remove|primary AGENT]"

// Command returns /room.
func (h House) Command() command.Command {
	return command.Command{Name: "room", Args: commandArgs, Help: lang.T("Show or change who is in this room"), Run: h.run}
}

func (h House) run(ctx context.Context, session, args string) (command.Outcome, error) {
	var change Reseating
	switch words := strings.Fields(strings.ReplaceAll(args, "@", "")); {
	case len(words) == 0:
	case words[0] == "add" && len(words) > 1:
		change.Add = words[1:]
	case words[0] == "remove" && len(words) > 1:
		change.Remove = words[1:]
	case words[0] == "primary" && len(words) == 2:
		change.Primary = words[1]
	default:
		return command.Outcome{}, command.Misused("/room " + commandArgs)
	}
	r, err := h.Reseat(ctx, session, change)
	if fault.KindOf(err) == fault.NotFound {
		err = fault.Invalid.Mark(lang.Errorf("This session is no room. `keel room new` or the web app makes one, and /resume enters it."))
	}
	return command.Outcome{Text: r.Roll()}, err
}

// Roll returns a line for each member.
func (r Room) Roll() string {
	lines := make([]string, len(r.Members))
	for i, m := range r.Members {
		facts := []string{"@" + m.Agent}
		if m.Name != m.Agent {
			facts = append(facts, m.Name)
		}
		if m.Primary {
			facts = append(facts, lang.T("(primary)"))
		}
		lines[i] = strings.TrimSpace(strings.Join(append(facts, m.Problem), "  "))
	}
	return strings.Join(lines, "\n")
}
