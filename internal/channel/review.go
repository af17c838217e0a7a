package channel

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/markdown"
	"keel/internal/snip"
	"keel/internal/store"
)

// perCard is how many candidates fit one message on every platform.
const perCard = 4

// A Candidate is a memory that was proposed, as it now stands.
type Candidate struct {
	// Text is empty if it has been dropped.
	Text string
	// Note is what else to know before keeping it.
	Note string
	Kept bool
}

// Candidates are what the owner reviews.
type Candidates interface {
	// From returns the ids of those that a turn has made.
	From(tx *store.Tx, run journal.RunID) []string
	Get(ctx context.Context, id string) (Candidate, error)
	Keep(ctx context.Context, id string) error
	Drop(ctx context.Context, id string) error
}

// A review is a card of candidates. It is worded when it is sent, so no delivery holds their text.
type review struct {
	ID         string   `json:"id"`
	Candidates []string `json:"candidates"`
}

// Offer owes a chat one card for the candidates that came from it, if only the owner reads it.
func (h *Hub) Offer(tx *store.Tx, session, chat string, candidates []string) {
	if len(candidates) == 0 || !h.isOwners(tx, chat) {
		return
	}
	card := review{ID: store.NewID(), Candidates: candidates}
	tx.Exec(`INSERT INTO reviews (id, chat, candidates, at) VALUES ($1, $2, $3, $4)`, card.ID, chat, strings.Join(candidates, " "), time.Now().UnixMicro())
	owe(tx, chat, session, letter{Review: &card, Slight: true})
}

// word returns a card as its candidates now stand. With none left to review, a new one is empty.
func (s *sending) word(card review, update bool) (l letter, err error) {
	blocks, open := []string{"**" + lang.T("Shall I remember this?") + "**"}, 0
	shown := card.Candidates[:min(len(card.Candidates), perCard)]
	buttons := 3*len(shown) <= s.limits.Buttons
	for i, id := range shown {
		c, err := s.Candidates.Get(s.ctx, id)
		if err != nil {
			return l, err
		}
		line := markup.Escape(fmt.Sprintf("(%d) %s", i+1, snip.OneLine(c.Text)))
		switch {
		case c.Text == "":
			line = strings.TrimSpace(line) + " **" + lang.T("Dropped.") + "**"
		case c.Kept:
			line += " **" + lang.T("Kept.") + "**"
		default:
			open++
			line = strings.TrimSpace(line + "\n" + markup.Escape(c.Note))
			if l.Buttons = append(l.Buttons, card.buttons(i+1)...); !buttons {
				line += "\n`/memory keep " + id + "`"
			}
		}
		blocks = append(blocks, line)
	}
	if open > 0 && !buttons {
		l.Buttons, blocks = nil, append(blocks, lang.T("Send that line to keep it. Write `drop` for `keep` to drop it, or `edit` with a new text at the end."))
	}
	if more := len(card.Candidates) - len(shown); more > 0 {
		blocks = append(blocks, lang.T("More are waiting on the Memory page: %d.", more))
	}
	if open > 0 || update {
		l.Text = strings.Join(blocks, "\n\n")
	}
	return l, nil
}

func (r review) buttons(n int) []Button {
	data := func(action string) string { return fmt.Sprintf("review:%s:%s:%d", r.ID, action, n) }
	return []Button{
		{Label: lang.T("Keep %d", n), Data: data("keep")},
		{Label: lang.T("Edit %d", n), Data: data("edit"), Beside: true},
		{Label: lang.T("Drop %d", n), Data: data("drop"), Beside: true},
	}
}

// judge acts on a button of a card, if its candidate still waits, and shows how that stands.
func (v *visit) judge(data string) error {
	if v.guest {
		return fault.Forbidden.Mark(lang.Errorf("Only the owner can approve that."))
	}
	name, rest, _ := strings.Cut(data, ":")
	action, number, _ := strings.Cut(rest, ":")
	ids, _, err := store.One(v.ctx, v.DB, store.Column[string], `SELECT candidates FROM reviews WHERE id = $1 AND chat = $2`, name, v.chat.key)
	card := review{name, strings.Fields(ids)}
	n, _ := strconv.Atoi(number)
	if err != nil {
		return err
	} else if n < 1 || n > len(card.Candidates) {
		return fault.Gone.Mark(lang.Errorf("That card is too old. What still waits is on the Memory page."))
	}
	id := card.Candidates[n-1]
	c, err := v.Candidates.Get(v.ctx, id)
	switch {
	case err != nil || c.Kept || c.Text == "":
	case action == "edit":
		command := markdown.Fenced("", "/memory edit "+id+" "+c.Text)
		v.replies = append(v.replies, letter{Text: lang.T("Send this back as you want it:") + "\n\n" + command, Echoes: true})
		return nil
	case action == "keep":
		c.Kept, err = true, v.Candidates.Keep(v.ctx, id)
	case action == "drop":
		c.Text, err = "", v.Candidates.Drop(v.ctx, id)
	}
	switch _, edits := v.adapter.(Editor); {
	case err != nil:
	case edits && v.Press.Message != "":
		v.replies = append(v.replies, letter{Review: &card, Replaces: v.Press.Message, Slight: true})
	case c.Text == "":
		v.say(fmt.Sprintf("(%d) %s", n, lang.T("Dropped.")))
	default:
		v.say(fmt.Sprintf("(%d) %s", n, lang.T("Kept.")))
	}
	return err
}
