package engine

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/snip"
)

const (
	titleInstructions = "Give this conversation a title of at most six words, in the user's language. Reply with the title alone."
	// titleTokens is how much of a conversation is enough to name it.
	titleTokens   = 800
	titlePatience = 2 * time.Minute
)

// entitle starts to find a title for a conversation that has none. It is off the
// path of the turn, and a failure waits for the next.
func (s *session) entitle() {
	st := &s.state
	if st.Title != "" || st.Archived || st.created.Purpose != journal.Conversation || s.titling || s.Quiet || !s.Titles() || !s.sessions.addChore(s) {
		return
	}
	s.titling = true
	go func() {
		defer s.sessions.removeChore(s)
		ctx, cancel := context.WithTimeout(s.draining, titlePatience)
		defer cancel()
		if err := s.locked(func() error { return s.findTitle(ctx) }); err != nil {
			slog.Warn("cannot find a title", "session", s.id, "error", err)
		}
	}()
}

func (s *session) findTitle(ctx context.Context) error {
	defer func() { s.titling = false }()
	if open, err := s.Journal.AllSearchable(ctx, s.id); !open || s.overDailyCap(ctx) != "" { // A search finds titles.
		return err
	}
	m, err := s.cheapModel(ctx)
	if err != nil {
		return err
	}
	account, _ := s.state.history.Account(s.state.history.Len(), titleTokens)
	reply, err := s.aside(ctx, 0, m, Question{Purpose: journal.ForTitle, Instructions: titleInstructions, Text: account})
	if err != nil {
		return err
	}
	open, err := s.Journal.AllSearchable(ctx, s.id)
	if title := asTitle(reply.text); title != "" && s.state.Title == "" && open { // The user may have set one, or withheld a turn, meanwhile.
		s.stage(0, journal.Changed{Title: &title, Guessed: true})
	}
	return cmp.Or(s.commit(), err)
}

// asTitle takes the first line of a reply, without what models wrap it in.
func asTitle(reply string) string {
	line, _, _ := strings.Cut(reply, "\n")
	line = snip.OneLine(line)
	const wrapping = "#*`\"'“”「」《》.。 "
	for _, label := range []string{"Title:", "标题：", "标题:"} {
		line = strings.TrimPrefix(strings.Trim(line, wrapping), label)
	}
	return snip.Characters(strings.Trim(line, wrapping), 80)
}
