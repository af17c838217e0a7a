package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/transcript"
)

// listedRules is how many rules /rules shows.
const listedRules = 100

// forPermissions returns the commands that decide what a session may do.
func forPermissions(e *engine.Engine) []Command {
	p := permissions{e}
	return []Command{
		{"approvals", "", lang.T("List all that waits for your answer"), p.list},
		{"approve", "[CODE] [session|always]", lang.T("Allow what waits: once, or for longer"), p.approve},
		{"deny", "[CODE] [REASON]", lang.T("Refuse what waits"), p.deny},
		{"answer", "[CODE] TEXT", lang.T("Answer the question that waits"), p.answer},
		{"permission", "[MODE]", lang.T("Show or change what it may do unasked: read-only, ask, auto or full"), p.mode},
		{"rules", "", lang.T("List the grants and rules that bind this session"), p.rules},
		{"revoke", "ID", lang.T("Take back a grant or a rule"), p.revoke},
	}
}

type permissions struct{ *engine.Engine }

func (p permissions) list(ctx context.Context, _, _ string) (Outcome, error) {
	page, err := p.Journal.Approvals(ctx, "", "", listed)
	cards := make([]string, len(page.Items))
	for i, approval := range page.Items {
		cards[i] = fmt.Sprintf("[%s] %s", approval.Code, transcript.CardOf(approval.Wait))
	}
	return Outcome{Text: cmp.Or(strings.Join(cards, "\n\n"), lang.T("Nothing is waiting for you."))}, err
}

func (p permissions) approve(ctx context.Context, session, args string) (Outcome, error) {
	code, word := cutCode(args)
	decision := journal.Decision(cmp.Or(strings.ToLower(word), string(journal.Once)))
	if !decision.Allows() {
		return Outcome{}, Misused("/approve [CODE] [session|always]")
	}
	return p.respond(ctx, session, code, engine.Response{Decision: decision})
}

func (p permissions) deny(ctx context.Context, session, args string) (Outcome, error) {
	code, reason := cutCode(args)
	return p.respond(ctx, session, code, engine.Response{Decision: journal.Denied, Answer: reason})
}

func (p permissions) answer(ctx context.Context, session, args string) (Outcome, error) {
	code, text := cutCode(args)
	return p.respond(ctx, session, code, engine.Response{Answer: text})
}

func cutCode(args string) (code, rest string) {
	if code, rest = snip.FirstWord(args); !journal.IsCode(code) {
		return "", args
	}
	return code, rest
}

// respond answers the wait with a code, or with none, this session's.
func (p permissions) respond(ctx context.Context, session, code string, response engine.Response) (Outcome, error) {
	if code == "" {
		page, err := p.Journal.Approvals(ctx, session, "", 1)
		if err != nil || len(page.Items) == 0 {
			return Outcome{Text: lang.T("Nothing is waiting in this session; /approvals lists what is in others.")}, err
		}
		code = page.Items[0].ID
	}
	response.Source = "command"
	approval, err := p.Respond(ctx, code, response)
	if approval.SessionID != session {
		return Outcome{Text: transcript.Verdict(approval.Outcome, "")}, err
	}
	return Outcome{RunID: approval.RunID, Seq: approval.Seq + 1}, err // The run itself shows the verdict.
}

func (p permissions) mode(ctx context.Context, id, args string) (Outcome, error) {
	if word, confirmation, _ := strings.Cut(strings.ToLower(args), " "); word != "" {
		changed := journal.Changed{Mode: new(permission.Mode(word)), ConfirmFull: confirmation == "yes"}
		if *changed.Mode == permission.Full && !changed.ConfirmFull {
			return Outcome{Text: lang.T("In full mode the agent runs commands outside the sandbox and never asks. To go ahead, write: /permission full yes")}, nil
		}
		if err := p.Change(ctx, id, changed); err != nil {
			return Outcome{}, err
		}
	}
	session, err := p.Journal.Session(ctx, id)
	return Outcome{Text: modeLine(session.Mode)}, err
}

func modeLine(mode permission.Mode) string { return lang.T("Mode: %s", mode) }

func (p permissions) rules(ctx context.Context, session, _ string) (Outcome, error) {
	scope, err := p.Scope(ctx, session)
	if err != nil {
		return Outcome{}, err
	}
	page, err := p.Rules.List(ctx, scope, "", listedRules)
	var lines []string
	for _, rule := range page.Items {
		lines = append(lines, fmt.Sprintf("%-16s  %-5s  %-7s  %s", rule.ID, word.Of(rule.Effect), word.Of(rule.Level), transcript.Visible(string(rule.Target))))
	}
	if page.Next != "" {
		lines = append(lines, lang.T("There are more; `keel rules list` shows them all."))
	}
	return Outcome{Text: cmp.Or(strings.Join(lines, "\n"), lang.T("There are no grants or rules."))}, err
}

func (p permissions) revoke(_ context.Context, _, id string) (Outcome, error) {
	return Outcome{Text: lang.T("Revoked.")}, p.Rules.Revoke(id)
}
