package room

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/snip"
	"keel/internal/tool"
)

// QuoteKind is that of what was said in a room. Members get it as quotes, so a turn that is
// deleted or withheld leaves no copy in their journals.
const QuoteKind = "room"

// What a member is told of all that it has missed.
const (
	recentTurns   = 20
	recentTokens  = 6000
	longestQuoted = 6000 // Bytes of one message.
)

// A turn is what was said in one run of a room. One that has been deleted is empty.
type turn struct {
	id    journal.RunID
	input journal.Input
	// spoken is what the user said in its voice messages.
	spoken string
	// answers has the latest of each agent that the message reached.
	answers map[string]journal.Heard
	// shared says that its retention lets later turns read it.
	shared bool
}

func (h House) read(ctx context.Context, id journal.RunID) (turn, error) {
	t := turn{id: id, answers: map[string]journal.Heard{}}
	retention, err := h.Engine.Journal.Retention(ctx, id)
	if fault.KindOf(err) == fault.NotFound {
		return t, nil
	}
	t.shared = retention.InContext()
	err = cmp.Or(err, h.Engine.Journal.EachOfRun(ctx, id, math.MaxInt64, func(event journal.Event) {
		switch body := event.Body.(type) {
		case journal.Input:
			t.input = body
		case journal.Heard:
			if body.Run.Number != 0 {
				t.answers[t.input.To[body.Task]] = body
			}
		}
	}))
	if err == nil && slices.ContainsFunc(t.input.Files, func(file journal.Attachment) bool { return file.Voice }) {
		t.spoken, err = h.spoken(ctx, t)
	}
	return t, err
}

// spoken returns the words of a turn's voice messages, as the first member who got them had them transcribed.
func (h House) spoken(ctx context.Context, t turn) (words string, err error) {
	for _, agent := range t.input.To {
		if heard, answered := t.answers[agent]; answered && words == "" && err == nil {
			err = h.Engine.Journal.EachOfRun(ctx, heard.Run, math.MaxInt64, func(event journal.Event) {
				if told, ok := event.Body.(journal.Interpreted); ok {
					words = tool.Lines(words, told.Spoken())
				}
			})
		}
	}
	return words, err
}

// said returns a turn's message, or with an agent its answer, with every line quoted so that none can pass for another's.
func (h House) said(t turn, agent string) string {
	who, text := "The user, to "+h.names(t.input.To...), tool.Lines(t.input.Text, t.spoken)
	switch {
	case !t.shared || t.input.Compact:
		return ""
	case agent != "":
		who, text = "The agent "+h.names(agent)+", not the user", t.answers[agent].Answer
	case t.input.Relayed != nil:
		who, text = fmt.Sprintf("The automation %q, not the user", t.input.Text), t.input.Relayed.Text
	case len(t.answers) == 0: // It was cancelled before anybody read it.
		return ""
	default:
		for _, file := range t.input.Files {
			text += "\n[Attached file: " + file.Path + "]"
		}
		for _, image := range t.input.Images {
			text += "\n[Attached image: " + image.Path + "]"
		}
	}
	if text = strings.TrimSpace(snip.Ends(text, longestQuoted, "\n[Cut.]\n")); text == "" {
		return ""
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n\r\u0085\u2028\u2029", r) })
	return fmt.Sprintf("[Turn %d. %s:]\n> %s", t.id.Number, who, strings.Join(lines, "\n> "))
}

// quotes returns those of what some speakers said in a turn. The empty speaker is its input.
func (h House) quotes(t turn, speakers ...string) (quotes []model.Quote) {
	for _, speaker := range speakers {
		if text := h.said(t, speaker); text != "" {
			quotes = append(quotes, model.Quote{Ref: fmt.Sprintf("%s:%s:%s", QuoteKind, t.id, speaker), Tokens: model.Tokens(text)})
		}
	}
	return quotes
}

// Quote looks up what a ref stands for.
func (h House) Quote(ctx context.Context, ref string) (string, error) {
	run, speaker, _ := strings.Cut(ref, ":")
	id, err := journal.ParseRunID(run)
	if err != nil {
		return "", err
	}
	t, err := h.read(ctx, id)
	return h.said(t, speaker), err
}

// preface returns what a member reads before a message: what it has missed, what the message replies to, and who else answers it.
func (h House) preface(ctx context.Context, now turn, agent string) (parts []journal.Passage, err error) {
	missed, whole, err := h.missed(ctx, now.id, agent)
	if heading := "Said in this room that you have not seen"; len(missed) > 0 {
		if !whole {
			heading += "; only the latest of it"
		}
		parts = append(parts, journal.Passage{Note: heading + ".", Quotes: missed})
	}
	if to := now.input.ReplyTo; to != nil && err == nil {
		var t turn
		t, err = h.read(ctx, journal.RunID{Session: now.id.Session, Number: to.Turn})
		if quotes := h.quotes(t, to.Agent); quotes != nil {
			parts = append(parts, journal.Passage{Note: "The user's next message replies to this answer.", Quotes: quotes})
		}
	}
	if len(now.input.To) > 1 {
		parts = append(parts, journal.Passage{Note: "The user's next message is for " + h.names(now.input.To...) + ", who answer side by side. So this turn is read-only."})
	}
	return parts, err
}

// missed returns what has been said since a member last had a turn, oldest first, and whether that is all of it.
func (h House) missed(ctx context.Context, now journal.RunID, agent string) (quotes []model.Quote, whole bool, err error) {
	earlier, err := h.Engine.Journal.Runs(ctx, now.Session, math.MaxInt64, strconv.Itoa(now.Number), recentTurns)
	if err != nil {
		return nil, false, err
	}
	tokens := 0
	for _, number := range earlier.Items {
		t, err := h.read(ctx, journal.RunID{Session: now.Session, Number: number})
		if err != nil {
			return nil, false, err
		}
		speakers, had := append([]string{""}, t.input.To...), h.had(ctx, t, agent)
		if had { // It has yet to see only those who answered beside it.
			speakers = slices.DeleteFunc(speakers[1:], func(other string) bool { return other == agent })
		}
		for _, quote := range slices.Backward(h.quotes(t, speakers...)) {
			if tokens += quote.Tokens; tokens > recentTokens {
				return quotes, false, nil
			}
			quotes = slices.Insert(quotes, 0, quote)
		}
		if had {
			return quotes, true, nil
		}
	}
	return quotes, earlier.Next == "", nil
}

// had reports whether a member's context holds a turn. In doubt it does not, which only tells the member something twice.
func (h House) had(ctx context.Context, t turn, agent string) bool {
	answer, reached := t.answers[agent]
	if !reached || t.input.Compact {
		return false
	}
	retention, err := h.Engine.Journal.Retention(ctx, answer.Run)
	return err == nil && retention.InContext()
}
