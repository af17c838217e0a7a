package agent

import (
	"context"
	"strings"

	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/lang"
)

// Command returns /agent. A session keeps its agent, so to choose another is to start a session.
func (r *Roster) Command(e *engine.Engine) command.Command {
	return command.Command{
		Name: "agent", Args: "[NAME]", Help: lang.T("List the agents, or start a session with one"),
		Run: func(ctx context.Context, id, name string) (command.Outcome, error) {
			old, err := e.Journal.Session(ctx, id)
			if err != nil || name == "" {
				return command.Outcome{Text: r.listing(old.Agent)}, err
			}
			created, err := command.Successor(ctx, e, old)
			if err != nil {
				return command.Outcome{}, err
			}
			created.Agent = name
			if id, err = e.Create(ctx, engine.Spec{Created: created}); err != nil {
				return command.Outcome{}, err
			}
			next, err := e.Journal.Session(ctx, id)
			return command.Outcome{Text: lang.T("This is a new session with %s, in the mode %s.", name, next.Mode), Session: id, Fresh: true}, err
		},
	}
}

func (r *Roster) listing(current string) string {
	var lines []string
	for _, name := range r.Names() {
		mark := "  "
		if name == current {
			mark = "* "
		}
		lines = append(lines, mark+strings.TrimSpace(name+"  "+r.Config.Config().Agents[name].Description))
	}
	return strings.Join(lines, "\n")
}
