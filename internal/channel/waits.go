package channel

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"keel/internal/channel/markup"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/markdown"
	"keel/internal/snip"
	"keel/internal/store"
	"keel/internal/transcript"
)

// decisions are numbered from 1. A number means the same on every card.
var decisions = []journal.Decision{journal.Once, journal.Denied, journal.ForSession, journal.Always}

func optionsOf(wait journal.Wait) []string {
	switch {
	case wait.Question != nil:
		return wait.Question.Options
	case len(wait.Grants) == 0:
		return []string{lang.T("Allow once"), lang.T("Deny")}
	}
	return []string{lang.T("Allow once"), lang.T("Deny"), lang.T("Allow in this session"), lang.T("Always allow")}
}

// cardOf words a wait for a chat: whole, with buttons, and with a way to answer that needs none.
// A plain message answers only a question of the chat's own session, so one from elsewhere asks for its code.
func cardOf(wait journal.Wait, elsewhere bool) letter {
	card, options := transcript.CardOf(wait), optionsOf(wait)
	card.Options = nil
	blocks := []string{"**" + markup.Escape(snip.OneLine(card.Title)) + "**"}
	for _, line := range card.Lines() {
		blocks = append(blocks, markup.Escape(line))
	}
	if card.Command != "" {
		blocks = append(blocks, markdown.Fenced("", card.Command))
	}
	if card.Diff != "" {
		blocks = append(blocks, markdown.Fenced("diff", card.Diff))
	}
	var l letter
	var list strings.Builder
	for i, option := range options {
		fmt.Fprintf(&list, "%d. %s\n", i+1, markup.Escape(snip.OneLine(option)))
		if wait.Question == nil || !wait.Question.Multiple {
			l.Buttons = append(l.Buttons, Button{Label: fmt.Sprintf("%.40s", option), Data: fmt.Sprintf("wait:%s:%d", wait.ID, i+1)})
		}
	}
	how := lang.T("Reply with the code and a number, such as `%s 1`.", wait.Code)
	if wait.Question != nil && elsewhere {
		how = lang.T("Reply with the code `%s`, and then your answer.", wait.Code)
	} else if wait.Question != nil {
		how = lang.T("Reply with your answer. (Its code is `%s`.)", wait.Code)
	}
	blocks = append(blocks, strings.TrimSpace(list.String()), markup.Escape(card.Lasting), how)
	l.Text = strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n")
	return l
}

func cutCode(text string) (code, rest string) {
	code, rest = snip.FirstWord(text)
	return width.Fold.String(code), rest
}

func startsWithCode(text string) bool {
	code, rest := cutCode(text)
	return rest != "" && journal.IsCode(code)
}

// answerByCode takes a message such as "k7m2 1". Without a wait of that code it is any other message.
func (v *visit) answerByCode() (answered bool, err error) {
	if v.Forwarded || !startsWithCode(v.Text) {
		return false, nil
	}
	code, words := cutCode(v.Text)
	approval, err := v.Engine.Journal.Approval(v.ctx, code)
	if fault.KindOf(err) == fault.NotFound || err == nil && !v.sees(approval) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, v.respond(approval, words)
}

// answerQuestion takes a plain message as the answer to the question that waits, if it was sent after that.
func (v *visit) answerQuestion() (answered bool, err error) {
	waits, err := v.Engine.Journal.Approvals(v.ctx, v.chat.session, "", 1)
	if err != nil || len(waits.Items) == 0 || waits.Items[0].Question == nil || waits.Items[0].AskedAt.After(v.at) {
		return v.begun, err // If it had begun, it was the answer.
	}
	words := v.words()
	if words == "" {
		return v.begun, v.ctx.Err() // What a shutdown cut short is done again.
	}
	if err := v.markBegun(); err != nil {
		return false, err
	}
	return true, v.respond(waits.Items[0], words)
}

// explainCode tells somebody who sent a bare "yes" or "1" under an approval's card how to answer it. That is all
// that comes of it if the chat's own session waits: queued, it would later pass for consent to something else.
func (v *visit) explainCode() (explained bool, err error) {
	text := width.Fold.String(strings.TrimSpace(v.Text))
	n, _ := strconv.Atoi(text)
	bare := n >= 1 && n <= len(decisions) || engine.IsVerdict(text)
	if !bare || len(v.Media) > 0 || v.Forwarded {
		return false, nil
	}
	session, found, err := store.One(v.ctx, v.DB, store.Column[string], `SELECT session_id FROM deliveries WHERE asks AND chat = $1 ORDER BY at DESC LIMIT 1`, v.chat.key)
	if !found {
		return false, err
	}
	waits, err := v.Engine.Journal.Approvals(v.ctx, session, "", 1)
	if err != nil || len(waits.Items) == 0 || waits.Items[0].Question != nil {
		return false, err
	}
	v.say(lang.T("That answers no approval, since it has no code.") + " " + howToApprove(waits.Items[0].Code))
	return session == v.chat.session, nil
}

func howToApprove(code string) string {
	return lang.T("Reply “%[1]s 1” to allow it once, or “%[1]s 2” to deny it.", code)
}

// words returns the message, if it is nothing but its sender's words: typed, or spoken.
func (v *visit) words() string {
	switch {
	case v.Forwarded:
	case len(v.Media) == 0:
		return v.Text
	case len(v.Media) == 1 && v.Text == "":
		return v.spoken(v.Media[0])
	}
	return ""
}

// spoken returns what a voice message says. One that cannot be made out goes on as a message, whose run says why.
func (v *visit) spoken(media Media) string {
	if media.Transcript != "" || !media.Voice {
		return media.Transcript
	}
	ctx, cancel := context.WithTimeout(v.ctx, v.opened.Silence(fileTimeout))
	defer cancel()
	recording, err := v.download(ctx, media)
	if err != nil {
		return ""
	}
	words, _ := v.Engine.Transcribe(v.ctx, journal.RunID{}, recording)
	return words
}

// sees reports whether a wait is any business of the chat's.
func (v *visit) sees(approval journal.Approval) bool {
	return !v.guest || v.concerns(approval.SessionID)
}

func (v *visit) pressed() error {
	action, rest, _ := strings.Cut(v.Press.Data, ":")
	switch action {
	case "steer", "stop":
		return v.control(action, rest)
	case "review":
		return v.judge(rest)
	}
	id, number, _ := strings.Cut(rest, ":")
	approval, err := v.Engine.Journal.Approval(v.ctx, id)
	if err != nil {
		return err
	}
	if !v.sees(approval) {
		return fault.Conflict.Mark(lang.Errorf("That button belongs to another session."))
	}
	if n, _ := strconv.Atoi(number); approval.Question != nil && n >= 1 && n <= len(approval.Question.Options) {
		return v.give(approval, engine.Response{Choices: approval.Question.Options[n-1 : n]})
	}
	return v.respond(approval, number)
}

func (v *visit) respond(approval journal.Approval, words string) error {
	n, notNumber := strconv.Atoi(width.Fold.String(words))
	switch {
	case approval.Question != nil || notNumber != nil:
		return v.give(approval, engine.ResponseTo(approval.Wait, words))
	case n < 1 || n > len(optionsOf(approval.Wait)):
		return fault.Invalid.Mark(lang.Errorf("%s has no option %d.", approval.Code, n))
	}
	return v.give(approval, engine.Response{Decision: decisions[n-1]})
}

// give answers a wait. Its card then shows the outcome, wherever that was sent.
func (v *visit) give(approval journal.Approval, response engine.Response) error {
	if approval.Question == nil && !v.owner {
		return fault.Forbidden.Mark(lang.Errorf("Only the owner can approve that."))
	}
	response.Source = v.platform.Type
	shown, err := v.showsCard(approval.SessionID)
	if err == nil {
		approval, err = v.Engine.Respond(v.ctx, approval.ID, response)
	}
	if err == nil && !shown {
		v.say(transcript.Verdict(approval.Outcome, ""))
	}
	return err
}

func (v *visit) showsCard(session string) (bool, error) {
	_, found, err := store.One(v.ctx, v.DB, store.Column[string], `SELECT id FROM deliveries WHERE session_id = $1 AND asks AND chat = $2`, session, v.chat.key)
	return found, err
}
