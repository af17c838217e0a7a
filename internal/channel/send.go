package channel

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

// doubtPause lets a short outage pass before the one repeat that a message gets.
const doubtPause = 5 * time.Second

// A line is the right to write in one chat, and the time from which that may next be used.
type line struct {
	sync.Mutex
	free time.Time
}

func (a *account) line(key string) *line {
	l, _ := a.lines.LoadOrStore(key, &line{})
	return l.(*line)
}

// used paces the next use, also by what the platform has just asked for.
func (l *line) used(limits Limits, err error) {
	pause := limits.Pace
	if err != nil {
		pause = max(pause, explain(err).After)
	}
	if err != nil && CauseOf(err) == Unknown && limits.Dedup == 0 {
		pause = max(pause, doubtPause)
	}
	l.free = time.Now().Add(pause)
}

// transmit makes one send or edit, on a line that is locked and free.
func (a *account) transmit(l *line, limits Limits, replaces string, out Outgoing) (id string, err error) {
	timeout := callTimeout
	if out.File != nil {
		timeout = fileTimeout
	}
	ctx, done := a.callContext(timeout)
	defer done()
	if id = replaces; replaces == "" {
		id, err = a.adapter.Send(ctx, out)
	} else {
		err = a.adapter.(Editor).Edit(ctx, replaces, out)
	}
	if l.used(limits, err); err != nil && CauseOf(err) == Expired {
		a.fail(NeedsLogin, err)
	}
	return id, err
}

func (s *sending) awaitLine() error {
	lanes.Sleep(s.ctx, max(time.Until(s.line.free), s.limits.Pace-max(0, time.Since(s.chat.sentAt))))
	return s.ctx.Err()
}

// replace makes the first part an edit, where it takes the place of a message. If that fails, it is sent like any other.
func (s *sending) replace(parts []Outgoing) error {
	if _, can := s.adapter.(Editor); !can || len(parts) == 0 || s.Part > 0 || !s.InDoubt.IsZero() {
		return nil
	}
	id, out := s.Replaces, parts[0]
	if s.Answers != "" && s.Answers == s.chat.draftRun {
		id = s.chat.draft
	} else if s.settles != "" {
		id, out = s.settledCard()
	}
	for tries := 0; id != "" && tries < patience; tries++ {
		if err := s.awaitLine(); err != nil {
			return err
		}
		_, err := s.transmit(s.line, s.limits, id, out)
		switch {
		case err == nil:
			return s.sent(id, out)
		case CauseOf(err) == Passing || CauseOf(err) == Expired:
			return err
		case CauseOf(err) != Unknown:
			return nil
		}
	}
	if id != "" { // An edit can be repeated, but none was confirmed. So what is sent in its place is marked.
		s.InDoubt = time.Unix(0, 0)
	}
	return nil
}

// settledCard returns the id of a card's last message, and that message with its outcome and no buttons.
func (s *sending) settledCard() (id string, out Outgoing) {
	card, _, _ := store.One(s.ctx, s.DB, scanDelivery, selectDeliveries+`WHERE id = $1 AND state = 'sent'`, s.settles) // Without it, the outcome is sent as text.
	parts, _ := s.partsOf(card.letter)
	if len(parts) == 0 {
		return "", out
	}
	out = parts[len(parts)-1]
	if end := strings.LastIndex(out.Text, "\n\n"); end > 0 { // It ends with how to answer.
		out.Text = out.Text[:end]
	}
	out.Text, out.Buttons = out.Text+"\n\n**"+markup.Escape(fmt.Sprintf("%.40s", snip.OneLine(s.Text)))+"**", nil
	return card.Last, out
}

// deduplicated reports whether the platform would know another attempt as a repeat.
func (s *sending) deduplicated() bool {
	return time.Since(s.InDoubt) < s.limits.Dedup && (s.limits.Allowance == 0 || s.Token != "")
}

// send makes one attempt at the next part, and reports whether to go on with this delivery now.
func (s *sending) send(parts []Outgoing) (goOn bool, err error) {
	before, out := s.attempt, parts[s.Part]
	marked := !s.InDoubt.IsZero() && !s.deduplicated()
	switch {
	case marked && s.Repeated:
		return s.skip(parts)
	case s.InDoubt.IsZero() || marked:
		if err := s.awaitLine(); err != nil {
			return false, err
		}
		if marked {
			if err := s.probe(); err != nil {
				return false, err
			}
		}
		if s.chat, err = s.account.chat(s.ctx, s.chat.key); err != nil {
			return false, err
		}
		if s.limits.Allowance > 0 && s.chat.left(s.limits) == 0 && !s.limits.Unprompted {
			return false, s.hold(lang.Errorf("The platform permits no more until somebody writes in the chat."))
		}
		if err := s.begin(marked); err != nil {
			return false, err
		}
	}
	if err := s.awaitLine(); err != nil {
		return false, err
	}
	if out.Key, out.Serial, out.Token = fmt.Sprintf("%s-%d", s.id, s.Part), s.Serial, s.Token; s.Repeated {
		out = asRepeat(out)
	}
	id, err := s.transmit(s.line, s.limits, "", s.withPrompt(out, s.Part < len(parts)-1))
	if err == nil {
		return true, s.sent(id, out)
	}
	return false, s.failed(err, before)
}

// probe keeps a repeat from being spent on a platform that is down.
func (s *sending) probe() error {
	ctx, done := s.callContext(callTimeout)
	defer done()
	_, err := s.adapter.Connect(ctx)
	return err
}

// begin records an attempt that the platform will take for a new message.
func (s *sending) begin(marked bool) error {
	s.attempt = attempt{InDoubt: time.Now(), Repeated: marked}
	if s.chat.left(s.limits) > 0 {
		s.Token = s.chat.token
	}
	return s.DB.Write(func(tx *store.Tx) error {
		s.Serial = spend(tx, s.chat.key, s.Token)
		tx.Exec(`UPDATE deliveries SET progress = $2 WHERE id = $1`, s.id, store.JSON(s.progress))
		return nil
	})
}

// spend counts a send against a token, and returns its serial.
func spend(tx *store.Tx, chat, token string) (serial int) {
	tx.Get(&serial, `UPDATE chats SET serial = serial % 65535 + 1, sent_at = $3, spent = spent + CASE WHEN token = $2 THEN 1 ELSE 0 END
		WHERE key = $1 RETURNING serial`, chat, token, time.Now().UnixMicro())
	return serial
}

func asRepeat(out Outgoing) Outgoing {
	if out.Key += "r"; out.File == nil {
		out.Text = lang.T("(Possibly a repeat)") + "\n\n" + out.Text
	} else {
		out.File = &File{lang.T("(Possibly a repeat)") + " " + out.File.Name, out.File.Type, out.File.Data}
	}
	return out
}

// withPrompt has the last message that a token permits say how to get the rest.
func (s *sending) withPrompt(out Outgoing, more bool) Outgoing {
	if out.File != nil || s.chat.left(s.limits) != 1 {
		return out
	}
	_, others, _ := store.One(s.ctx, s.DB, store.Column[string], `SELECT id FROM deliveries WHERE chat = $1 AND state = 'pending' AND id <> $2`, s.chat.key, s.id)
	if more || others {
		out.Text += "\n\n" + lang.T("(There is more. If it does not come, send /more.)")
	}
	return out
}

func (s *sending) sent(id string, out Outgoing) error {
	s.progress = progress{Part: s.Part + 1, Last: id, Unconfirmed: s.Unconfirmed || id == ""}
	return s.save(func(tx *store.Tx) {
		var row int64
		if id != "" && out.Text != "" && !s.Echoes && s.Review == nil && tx.Find([]any{&row},
			`INSERT INTO inbox (bot, chat, id, body, at, state) VALUES ($1, $2, $3, '{}', $4, 'handled') ON CONFLICT DO NOTHING RETURNING seq`,
			s.bot, s.chat.key, id, time.Now().UnixMicro()) {
			keepForQuotes(tx, row, s.session, s.letter.Run, quotable(out.Text, nil))
		}
	})
}

// failed records a failed attempt. It returns an error if the part is to be tried again.
func (s *sending) failed(cause error, before attempt) error {
	failure := explain(cause)
	if failure.Cause == Refused {
		return s.giveUp(cause)
	}
	var unspent string
	if failure.Cause != Unknown && s.attempt != before { // It took nothing, so it is as if it had not been made.
		s.attempt, unspent = before, s.Token
	}
	err := s.save(func(tx *store.Tx) {
		tx.Exec(`UPDATE deliveries SET error = $2 WHERE id = $1`, s.id, s.Engine.Vault.Redact(cause.Error()))
		tx.Exec(`UPDATE chats SET spent = spent - 1 WHERE key = $1 AND token = $2 AND token <> '' AND spent > 0`, s.chat.key, unspent)
		if failure.MovedTo != "" {
			tx.Exec(`UPDATE chats SET id = $2 WHERE key = $1`, s.chat.key, failure.MovedTo)
		}
	})
	if err == nil && failure.Cause == Held {
		return s.hold(cause)
	}
	return errors.Join(err, cause)
}

// hold keeps all of a chat's deliveries until its next message, unless that has just come.
func (s *sending) hold(cause error) error {
	if s.Token != "" && s.Token != s.chat.token { // It was a repeat under an old token, and there is a new one to try.
		s.Token = ""
		return s.save(func(*store.Tx) {})
	}
	return s.save(func(tx *store.Tx) {
		tx.Exec(`UPDATE deliveries SET error = $2 WHERE id = $1`, s.id, s.Engine.Vault.Redact(cause.Error()))
		tx.Exec(`UPDATE chats SET held = TRUE WHERE key = $1 AND token_at = $2`, s.chat.key, s.chat.tokenAt.UnixMicro())
	})
}

// skip goes on past a part that has twice been left in doubt, and shows it as undelivered.
func (s *sending) skip(parts []Outgoing) (goOn bool, err error) {
	lost := letter{Text: parts[s.Part].Text, Plain: s.Plain, File: s.File, Run: s.letter.Run, Echoes: s.Echoes}
	s.progress = progress{Part: s.Part + 1, Unconfirmed: s.Unconfirmed}
	err = s.save(func(tx *store.Tx) {
		if owed := tx.Find([]any{new(int)}, `SELECT 1 FROM deliveries WHERE id = $1 AND state = 'pending'`, s.id); owed && !s.Slight { // It may have been erased.
			s.fail(tx, owe(tx, s.chat.key, s.session, lost), lang.T("It was sent twice with no confirmation, so it may not have arrived."))
		}
	})
	return err == nil, err
}
