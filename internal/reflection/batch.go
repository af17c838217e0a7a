package reflection

import (
	"context"
	"iter"
	"strings"
	"time"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/memory"
	"keel/internal/model"
	"keel/internal/snip"
	"keel/internal/store"
)

const (
	// A request has fullRoom tokens of messages. That is halved for a model that refuses it, down to leastRoom.
	fullRoom  = 4000
	leastRoom = 250
	// longest is how many bytes are read of one message, from both its ends. The middle of a longer one was pasted.
	longest  = 6000
	pageSize = 200
	// program is the source of /v1, whose clients send the same history again and again, and prompts of their own.
	program = "openai"
)

// A batch is the next stretch of a session's events, with the owner's words in it.
//
// The agent's answers are left out. They may repeat a web page, a memory that has since been
// deleted or a turn that is withheld, and none of those may come back as a memory.
type batch struct {
	journal.Session
	// It is what comes after cursor, up to through.
	cursor, through int64
	messages        []journal.Said
	// chats has the one that each turn came from, if any.
	chats map[int]string
	// pasted says that some message may hold what the owner did not write.
	pasted bool
}

// nextBatch ends before the first turn that is open, since that may yet be withheld.
func (r *Reflector) nextBatch(ctx context.Context, id string, asked bool, room int) (b batch, err error) {
	if b.Session, err = r.Engine.Journal.Session(ctx, id); err != nil || !eligible(b.Session) {
		return b, err
	}
	_, _, err = store.One(ctx, r.DB, func(row store.Row) (bool, error) { return true, row.Scan(&b.cursor, &b.through) },
		`SELECT COALESCE((SELECT seq FROM reflections WHERE session_id = $1), 0),
			COALESCE((SELECT min(first_seq) - 1 FROM runs WHERE session_id = $1 AND ended_seq IS NULL AND first_seq <= $2), $2)`, id, b.Seq)
	if err != nil {
		return b, err
	}
	left := room
	b.chats = map[int]string{}
	for said, err := range r.messages(ctx, id, b.cursor) {
		if err != nil || said.Seq > b.through {
			return b, err
		}
		if said.Role != model.RoleUser || !belongs(b.Session, said) || onRequest(said) && !asked {
			continue
		}
		if said.Text = snip.Ends(unquoted(said.Text), min(longest, 2*room), "\n[…]\n"); said.Text == "" {
			continue
		}
		if left -= model.Tokens(said.Text) + framing; left < 0 && len(b.messages) > 0 {
			b.through = said.Seq - 1
			break
		}
		if err := b.add(ctx, r.Engine.Journal, said); err != nil {
			return b, err
		}
	}
	return b, nil
}

func (b *batch) add(ctx context.Context, j *journal.Journal, said journal.Said) error {
	for event, err := range j.Events(ctx, b.ID, said.Seq-1, said.Seq) {
		if err != nil {
			return err
		}
		input, _ := event.Body.(journal.Input)
		if b.pasted = b.pasted || !memory.Typed(input); input.From != nil {
			b.chats[said.Run] = input.From.Chat
		}
	}
	b.messages = append(b.messages, said)
	return nil
}

// unquoted leaves out the lines that start with ">", in which chats and people put what others said.
func unquoted(text string) string {
	var own strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), ">") {
			own.WriteString(line)
		}
	}
	return strings.TrimSpace(own.String())
}

// messages yields a session's, after an event.
func (r *Reflector) messages(ctx context.Context, session string, after int64) iter.Seq2[journal.Said, error] {
	return func(yield func(journal.Said, error) bool) {
		for {
			page, err := r.Engine.Journal.Messages(ctx, session, after, pageSize)
			if err != nil {
				yield(journal.Said{}, err)
				return
			}
			for _, said := range page {
				if after = said.Seq; !yield(said, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}

// belongs reports whether a message may be remembered, and was said in this session: a fork's copies are older than it.
func belongs(s journal.Session, said journal.Said) bool {
	return said.Retention.InMemory() && !said.Relayed && (s.Family == s.ID || !said.At.Before(s.CreatedAt))
}

// onRequest reports whether a message is one that is read only if the owner asks.
func onRequest(said journal.Said) bool {
	return said.Source == engine.Imported || said.Source == program
}

// advance moves the cursor past the batch.
func (b batch) advance(tx *store.Tx) {
	tx.Exec(`INSERT INTO reflections (session_id, seq, at) SELECT id, $2, $3 FROM sessions WHERE id = $1
		ON CONFLICT (session_id) DO UPDATE SET seq = $2, failures = 0, error = '', at = $3`, b.ID, b.through, time.Now().UnixMicro())
}
