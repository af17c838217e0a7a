package chat

import (
	"cmp"
	"slices"
	"strings"

	"keel/internal/cli/view"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/transcript"
)

// work is what a session is doing.
type work struct {
	// stories are the turns that are not yet printed whole. The first is on show.
	stories  []*view.Story
	draft    draft
	stopping bool
	// carded is the id of the last wait whose card was printed.
	carded string

	// choice is the session's, and asked the model that its last request went to.
	choice model.Choice
	asked  string
	mode   permission.Mode
	// usage is that of the latest turn.
	usage model.Usage
}

func (w *work) busy() bool { return len(w.stories) > 0 }

// wait returns what the turn on show is waiting for, once its card is printed.
func (w *work) wait() *journal.Wait {
	if !w.busy() || w.stories[0].Wait == nil || w.stories[0].Wait.ID != w.carded {
		return nil
	}
	return w.stories[0].Wait
}

func (w *work) configure(changed journal.Changed) {
	if changed.Mode != nil {
		w.mode = *changed.Mode
	}
	if changed.Model != nil {
		w.choice.Model, w.asked = *changed.Model, ""
	}
	if changed.Thinking != nil {
		w.choice.Thinking = *changed.Thinking
	}
}

func (w *work) apply(i item) {
	switch {
	case i.turn != nil:
		w.stories = append(w.stories, view.StoryOf(*i.turn))
		return
	case i.Settings != nil:
		w.configure(*i.Settings)
	case i.Input != nil:
		w.stories = append(w.stories, &view.Story{Turn: transcript.Turn{RunID: i.RunID}})
	}
	n := slices.IndexFunc(w.stories, func(s *view.Story) bool { return s.RunID == i.RunID })
	if n < 0 {
		return
	}
	if n == 0 && i.Type == "request" && w.draft.printed != "" {
		w.draft.printed = ""
		w.stories[0].Apply(transcript.Update{Steps: []transcript.Step{{Kind: transcript.StepNote, Text: lang.T("The reply above broke off, and starts again.")}}})
	}
	if w.stories[n].Apply(i.Update); n == 0 {
		w.draft.apply(i.Update)
	}
	w.asked = cmp.Or(i.Model, w.asked)
}

// settled hands out all that can no longer change.
func (w *work) settled(page view.Page) (text string) {
	for w.busy() {
		story := w.stories[0]
		text, w.usage = view.Spaced(text, page.Steps(w.draft.skipPrinted(story.Settled()))), story.Usage
		if wait := story.Wait; wait != nil && wait.ID != w.carded {
			text, w.carded = view.Spaced(text, page.Card(*wait)), wait.ID
		}
		if story.Status.Open() {
			break
		}
		text = view.Spaced(text, page.Ending(story.Turn))
		w.stories, w.draft, w.stopping = w.stories[1:], draft{}, false
	}
	return text
}

// overflow hands out the finished blocks of a reply that has outgrown its rows,
// so that its start can be read while the rest arrives.
func (w *work) overflow(page view.Page, rows int) string {
	reasoning, text := w.draft.unprinted()
	if !w.busy() || text == "" || strings.Count(page.Markdown(text), "\n") < rows {
		return ""
	}
	finished := text[:view.Finished(text)]
	if strings.TrimSpace(finished) == "" {
		return ""
	}
	w.stories[0].Release()
	before := w.settled(page)
	w.draft.printed += finished
	return view.Spaced(before, page.Step(reasoning), page.Markdown(finished))
}
