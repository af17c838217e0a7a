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

// DoubtOf returns why a text that a model wrote after reading a session up to a turn must be reviewed, if it must.
// It need not be if the model has read only what the owner typed, or if it repeats the owner's words in that turn.
func (s *Shelf) DoubtOf(ctx context.Context, run journal.RunID, text string) (doubt Doubt, err error) {
	for event, err := range s.Engine.Journal.Events(ctx, run.Session, 0, math.MaxInt64) {
		if err != nil {
			return Outside, err
		}
		switch body := event.Body.(type) {
		case journal.Created:
			if body.Guest || body.Purpose != journal.Conversation {
				return Unwatched, nil
			}
		case journal.Input:
			if Typed(body) && event.Run == run.Number && text != "" && strings.Contains(plain(body.Text), plain(text)) {
				return "", nil
			}
			if event.Run <= run.Number && (!Typed(body) || body.ForModel != "" || len(body.Images)+len(body.Files) > 0) {
				doubt = Outside
			}
		case journal.Reply:
			for _, call := range body.Message.Calls() {
				if event.Run <= run.Number && !slices.Contains(harmless, call.Name) {
					doubt = Outside
				}
			}
		case journal.Blank: // An answer may still repeat what a deleted turn had read.
			if event.Run < run.Number && event.Run != 0 {
				doubt = Outside
			}
		}
	}
	return doubt, nil
}

// Typed reports whether an input can be taken for the words of its sender alone.
func Typed(input journal.Input) bool {
	return !input.Foreign && input.Relayed == nil && input.Source != engine.Imported && utf8.RuneCountInString(input.Text) <= typedAtMost
}
