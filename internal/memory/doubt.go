package memory

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
)

// A Doubt is why a memory needs the owner's review, whatever the settings say.
type Doubt string

// The doubts.
const (
	// Outside ones were written by a model that had read what the owner did not write.
	Outside Doubt = "outside"
	// Unwatched ones come from where the owner was not talking.
	Unwatched Doubt = "unwatched"
	// AskedToForget ones were in use until such a model asked to delete them.
	AskedToForget Doubt = "forget"
	// NoScope ones were imported for a project or an agent that is not here.
	NoScope Doubt = "scope"
)

func (d Doubt) words() string {
	switch d {
	case Outside:
		return lang.T("It may come from a file, a page or a tool, and not from you.")
	case Unwatched:
		return lang.T("It comes from work that you were not watching.")
	case AskedToForget:
		return lang.T("The agent asked to forget it after reading a file, a page or a tool's result. Drop it to delete it.")
	case NoScope:
		return lang.T("It was exported for a project or an agent that is not here, so keeping it gives it to every session.")
	}
	return ""
}

// typedAtMost is the length past which a message is taken to hold something pasted or piped in.
const typedAtMost = 2000

// harmless tools bring nothing from outside into a conversation.
var harmless = []string{"remember", "recall", "forget", "withhold", "load_tools", "ask_user", "checklist"}

// doubtOf returns why a text that a model wrote after reading a session up to a turn must be reviewed, if it must.
// It need not be if the model has read only what the owner typed, or if it repeats the owner's words in that turn.
func (s *Shelf) doubtOf(ctx context.Context, run journal.RunID, text string) (doubt Doubt, err error) {
	for event, err := range s.Engine.Journal.Events(ctx, run.Session, 0, math.MaxInt64) {
		if err != nil {
			return Outside, err
		}
		if created, ok := event.Body.(journal.Created); ok && (created.Guest || !created.Conversing()) {
			return Unwatched, nil
		}
		if input, ok := event.Body.(journal.Input); ok && event.Run == run.Number && Typed(input) && repeats(input.Text, text) {
			return "", nil
		}
		if event.Run != 0 && event.Run <= run.Number && bringsIn(event.Body) {
			doubt = Outside
		}
	}
	return doubt, nil
}

// bringsIn reports whether an event gives the model anything that the owner did not type.
func bringsIn(body journal.Body) bool {
	switch body := body.(type) {
	case journal.Input:
		return !Typed(body) || body.ForModel != "" || len(body.Images)+len(body.Files)+len(body.Preface) > 0
	case journal.Reply:
		return slices.ContainsFunc(body.Message.Calls(), func(call model.Call) bool { return !slices.Contains(harmless, call.Name) })
	case journal.Blank: // A later answer may repeat what a deleted turn had read.
		return true
	}
	return false
}

// Typed reports whether an input can be taken for the words of its sender alone.
func Typed(input journal.Input) bool {
	return !input.Foreign && !input.ByAgent && input.Relayed == nil && input.Source != engine.Imported && utf8.RuneCountInString(input.Text) <= typedAtMost
}

// repeats reports whether a text is whole clauses of a message, so that "upload my files" is not taken from "never upload my files".
func repeats(message, text string) bool {
	before, after, found := strings.Cut(plain(message), plain(text))
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	asks := slices.ContainsFunc([]string{"remember", "remember that", "note that", "记住", "记下", "记得"}, func(word string) bool { return strings.HasSuffix(before, word) })
	const stops = ".,;:!?。、" // A hyphen or an apostrophe is within a word, and quotes hold what another has said.
	return found && text != "" && (before == "" || asks || strings.ContainsRune(stops, last)) && (after == "" || strings.ContainsRune(stops, next))
}
