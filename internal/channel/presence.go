package channel

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/snip"
	"keel/internal/store"
	"keel/internal/transcript"
)

const (
	glanceEvery = 200 * time.Millisecond
	// draftAfter spares a quick answer the edits, and lets it ring as a new message.
	draftAfter = 1500 * time.Millisecond
	// noteEvery spaces the progress of a chat in which nothing can be edited.
	noteEvery  = 15 * time.Second
	shownCalls = 5
)

// A presence shows a chat that its run is at work. None of it is owed, so what fails is dropped.
type presence struct {
	*account
	chat   chat
	limits Limits
	run    journal.RunID
	// message is the one that the run answers.
	message string

	began, typed, noted time.Time
	shown               string
	edits               int

	mu   sync.Mutex
	turn transcript.Turn
	// text is the reply that is arriving, unless that has turned out to lead to a call.
	text string
}

// attend follows a chat's runs for as long as one is moving.
func (a *account) attend(key string) {
	var err error
	defer survive(&err)
	for a.ctx.Err() == nil {
		p := &presence{account: a, began: time.Now(), noted: time.Now()}
		moving, err := p.find(key)
		if !moving || err != nil {
			return
		}
		p.limits = a.adapter.Limits(p.chat.Chat)
		p.follow()
	}
}

// find reads the chat, and its first open run if that waits for nobody.
func (p *presence) find(key string) (moving bool, err error) {
	if p.chat, err = p.account.chat(p.ctx, key); err != nil {
		return false, err
	}
	_, moving, err = store.One(p.ctx, p.DB, func(row store.Row) (bool, error) { return true, row.Scan(&p.run.Session, &p.run.Number, &p.message) },
		`SELECT session_id, run, message FROM routes WHERE chat = $1 AND NOT only_waits AND ($2 OR (SELECT guest FROM sessions WHERE id = session_id))
		AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.session_id = routes.session_id AND outcome = '') ORDER BY session_id, run LIMIT 1`,
		key, !p.chat.Group && p.chat.peer == p.settings().Owner)
	return moving, err
}

func (p *presence) stillMoving() bool {
	now := &presence{account: p.account}
	moving, _ := now.find(p.chat.key) // Then it ends.
	p.chat = now.chat
	return moving && now.run == p.run
}

func (p *presence) follow() {
	ctx, cancel := context.WithCancel(p.ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel()
	watching.Go(func() {
		query := transcript.Query{Session: p.run.Session, Limit: 1, Unrecorded: p.Engine.Unrecorded}
		_ = transcript.Watch(ctx, p.Engine.Journal, query, p.apply, func() {}) // Its end leaves the draft as it is.
	})
	for lanes.Sleep(p.ctx, glanceEvery) && p.stillMoving() {
		p.signal(true)
		p.show()
	}
	p.signal(false)
}

func (p *presence) apply(patch transcript.Patch) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if patch.Settled {
		p.text = ""
	}
	if d := patch.Delta; d != nil && d.Kind == journal.DeltaText && p.turn.Status == journal.Running {
		p.text += d.Text
	}
	turn := patch.Turn
	if patch.Transcript != nil && len(patch.Transcript.Items) > 0 {
		turn = &patch.Transcript.Items[0]
	}
	if turn == nil || turn.Number != p.run.Number {
		return
	}
	steps := slices.Concat(p.turn.Steps[:min(patch.Kept, len(p.turn.Steps))], turn.Steps)
	for i := len(steps) - len(turn.Steps); i < len(steps); i++ {
		if call := steps[i].Call; call != nil { // The watcher goes on changing its own.
			steps[i].Call = new(*call)
		}
	}
	p.turn = transcript.Turn{Status: turn.Status, Answer: turn.Answer, Steps: steps, Checklist: turn.Checklist}
}

func (p *presence) signal(on bool) {
	typist, can := p.adapter.(Typist)
	showing := !p.typed.IsZero() && (!on || p.limits.Typing == 0 || time.Since(p.typed) < p.limits.Typing)
	if !can || on == showing {
		return
	}
	p.typed = time.Now()
	ctx, done := p.callContext(5 * time.Second)
	defer done()
	if err := typist.Typing(ctx, Outgoing{Chat: p.chat.Chat, ReplyTo: p.message, Token: p.chat.token}, on); err != nil {
		slog.Debug("a signal of typing failed", "account", p.name, "error", err)
	}
}

// view returns the checklist and the latest calls, at the account's level of detail, and the answer so far. Reasoning is in neither.
func (p *presence) view() (calls, answer string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var lines []string
	for _, step := range p.turn.Steps {
		if call := step.Call; call != nil && call.Checklist == nil {
			line := map[transcript.CallStatus]string{transcript.CallDone: "✓", transcript.CallFailed: "✗"}[call.Status]
			if line = strings.TrimSpace(line + " " + call.Tool); p.settings().Progress == "full" && p.chat.peer == p.settings().Owner {
				line += fmt.Sprintf(" %.80s", call.Subject)
			}
			lines = append(lines, markup.Escape(line))
		}
	}
	if p.settings().Progress != "off" {
		var items []string
		for _, item := range p.turn.Checklist {
			items = append(items, markup.Escape(item.State.Mark()+" "+snip.OneLine(item.Text)))
		}
		calls = strings.TrimSpace(strings.Join(items, "  \n") + "\n\n" + strings.Join(lines[max(0, len(lines)-shownCalls):], "  \n"))
	}
	return calls, strings.TrimSpace(markup.Clean(p.turn.Answer + "\n\n" + p.text))
}

// show brings the run's draft up to date, if the line is free and nothing that is owed needs it.
func (p *presence) show() {
	line := p.line(p.chat.key)
	if time.Since(p.began) < draftAfter || !line.TryLock() {
		return
	}
	defer line.Unlock()
	text, editable := p.draft()
	if text == "" || text == p.shown || time.Now().Before(line.free) || !p.stillMoving() || p.chat.held {
		return
	}
	out, replaces := Outgoing{Chat: p.chat.Chat, Text: text, Draft: editable, Key: store.NewID()}, ""
	if editable && p.chat.draftRun == p.run.String() {
		if replaces = p.chat.draft; replaces == "" { // It is not known whether the first arrived.
			return
		}
		p.edits++
	} else if p.open(&out, editable) != nil {
		return
	}
	p.shown, p.noted = text, time.Now()
	if id, err := p.transmit(line, p.limits, replaces, out); replaces == "" && editable && (err == nil || CauseOf(err) == Passing) {
		run := map[bool]string{true: p.run.String()}[err == nil]
		_ = p.DB.Write(func(tx *store.Tx) error { // The answer then comes as a message of its own.
			tx.Exec(`UPDATE chats SET draft = $2, draft_run = $3 WHERE key = $1`, p.chat.key, id, run)
			return nil
		})
	}
}

// draft returns what there is to show now. It always ends in an ellipsis, so it is never taken for the answer.
func (p *presence) draft() (text string, editable bool) {
	_, editable = p.adapter.(Editor)
	calls, answer := p.view()
	switch {
	case editable && p.limits.Edits > 0 && p.edits >= p.limits.Edits/2: // The rest are for the answer, and for a restart.
		return "", true
	case editable && answer != "":
		text = answer
	case editable:
		text = calls
	case p.settings().Progress == "full" && time.Since(p.noted) > noteEvery && (p.limits.Allowance == 0 || 3*p.chat.left(p.limits) > 2*p.limits.Allowance+2):
		text = calls
	}
	if parts := split(fmt.Sprintf("%.*s", 2*p.limits.Text, p.Engine.Vault.Redact(text)), false, p.limits); len(parts) > 0 {
		return parts[0] + "\n\n…", editable
	}
	return "", editable
}

// open makes ready a new message. It fails if something that is owed should come first.
func (p *presence) open(out *Outgoing, editable bool) error {
	if p.chat.Group {
		out.ReplyTo = p.message
	}
	if p.limits.Allowance > 0 {
		out.Token = p.chat.token
	}
	return p.DB.Write(func(tx *store.Tx) error {
		var owed bool
		if tx.Get(&owed, `SELECT EXISTS (SELECT 1 FROM deliveries WHERE chat = $1 AND state = 'pending')`, p.chat.key); owed {
			return context.Canceled
		}
		if out.Serial = spend(tx, p.chat.key, out.Token); editable {
			tx.Exec(`UPDATE chats SET draft = '', draft_run = $2 WHERE key = $1`, p.chat.key, p.run.String())
		}
		return nil
	})
}
