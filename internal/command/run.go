package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/undo"
)

// forRuns returns the commands that control a session's work.
func forRuns(e *engine.Engine) []Command {
	r := runs{e}
	return []Command{
		{"stop", "", lang.T("Stop the run in progress"), r.stop},
		{"queue", "TEXT", lang.T("Send a message that waits for the run in progress"), r.send(false)},
		{"steer", "TEXT", lang.T("Send a message into the run in progress"), r.send(true)},
		{"compact", "[FOCUS]", lang.T("Summarise the conversation so far, to free the model's window"), r.compact},
		{"undo", "[rest|PATH]", lang.T("Put back the files that the latest run changed, or one file"), r.undo},
		{"model", "[PROVIDER/MODEL]", lang.T("Show or change this session's model; \"default\" resets it"), r.model},
		{"thinking", "[LEVEL]", lang.T("Show or change how hard it thinks: off, low, medium, high or default"), r.thinking},
		{"status", "", lang.T("Show this session's directory, model and state"), r.status},
	}
}

type runs struct{ *engine.Engine }

func (r runs) stop(ctx context.Context, session, _ string) (Outcome, error) {
	run, found, err := r.Current(ctx, session)
	if !found {
		return Outcome{Text: lang.T("Nothing is running.")}, err
	}
	return Outcome{Text: lang.T("Stopped.")}, r.Stop(ctx, run)
}

func (r runs) send(steer bool) func(context.Context, string, string) (Outcome, error) {
	return func(ctx context.Context, session, text string) (Outcome, error) {
		input := Input(ctx, text)
		input.Steer = steer
		accepted, err := r.Submit(ctx, session, input)
		return Outcome{RunID: accepted.Run.String()}, err
	}
}

func (r runs) compact(ctx context.Context, session, focus string) (Outcome, error) {
	input := Input(ctx, strings.TrimSpace("/compact "+focus))
	input.Compact, input.ForModel, input.Steer = true, focus, false
	accepted, err := r.Submit(ctx, session, input)
	return Outcome{RunID: accepted.Run.String(), Seq: accepted.Seq}, err
}

func (r runs) undo(ctx context.Context, session, word string) (Outcome, error) {
	wish := undo.Wish{Partly: word == "rest"}
	if word != "" && !wish.Partly {
		wish.Paths = []string{word}
	}
	run, err := r.LastToUndo(ctx, session, "", wish.Paths...)
	if err != nil {
		return Outcome{}, err
	}
	undone, err := r.Undo(ctx, run, wish)
	return Outcome{Text: undo.Describe(run.Number, undone)}, err
}

func (r runs) model(ctx context.Context, session, name string) (Outcome, error) {
	if name != "" {
		if err := r.Change(ctx, session, journal.Changed{Model: new(unlessDefault(name))}); err != nil {
			return Outcome{}, err
		}
	}
	_, route, err := r.route(ctx, session)
	return Outcome{Text: modelLine(route)}, err
}

func (r runs) thinking(ctx context.Context, session, word string) (Outcome, error) {
	if word != "" {
		level := model.Thinking(unlessDefault(strings.ToLower(word)))
		if level != "" && !slices.Contains(model.ThinkingLevels, level) {
			return Outcome{}, fault.Invalid.Mark(lang.Errorf("The levels are off, low, medium, high and default."))
		}
		if err := r.Change(ctx, session, journal.Changed{Thinking: &level}); err != nil {
			return Outcome{}, err
		}
	}
	_, route, err := r.route(ctx, session)
	return Outcome{Text: thinkingLine(route)}, err
}

func (r runs) status(ctx context.Context, id, _ string) (Outcome, error) {
	session, route, err := r.route(ctx, id)
	state := lang.T("Nothing is running.")
	if session.Waiting {
		state = lang.T("A run is waiting for your answer; /approvals shows it.")
	} else if session.Busy {
		state = lang.T("A run is in progress.")
	}
	lines := []string{lang.T("Session: %s", label(session)), lang.T("Directory: %s", session.Dir), modelLine(route), thinkingLine(route), modeLine(session.Mode), state}
	return Outcome{Text: strings.Join(lines, "\n")}, err
}

func (r runs) route(ctx context.Context, id string) (session journal.Session, route model.Route, err error) {
	if session, err = r.Journal.Session(ctx, id); err == nil {
		route, err = r.Models.Route(ctx, model.Choice{}, session.Choice, session.ProjectID, session.Agent)
	}
	return session, route, err
}

func modelLine(route model.Route) string {
	return lang.T("Model: %s", strings.Join(route.Models, " → "))
}

func thinkingLine(route model.Route) string {
	return lang.T("Thinking: %s", cmp.Or(string(route.Thinking), lang.T("as the provider chooses")))
}

func unlessDefault(word string) string {
	if word == "default" {
		return ""
	}
	return word
}
