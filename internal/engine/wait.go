package engine

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
)

// maxAnswer limits the bytes of an answer, which becomes a tool's result.
const maxAnswer = 16 << 10

// A Response is what somebody says to an approval or a question.
type Response struct {
	Decision journal.Decision `json:"decision,omitempty" enum:"once,session,always,deny" doc:"An approval needs one. A question can be declined with deny."`
	Answer   string           `json:"answer,omitempty" doc:"The answer to a question, or the reason for a denial. Numbers alone, as in \"1, 3\", choose options."`
	Choices  []string         `json:"choices,omitempty" nullable:"false" maxItems:"20" doc:"Options of the question, as they are written."`
	Source   string           `json:"source,omitempty" pattern:"^[a-z]{1,20}$" doc:"Where it was given."`
}

// await leaves the run waiting, once that is committed.
func (s *session) await(wait journal.Wait) (err error) {
	wait.ID, wait.PassedUp = store.NewID(), s.state.created.Parent != ""
	if wait.For == "" {
		wait.ExpiresAt = time.Now().Add(s.Patience()).Truncate(time.Microsecond)
	}
	if wait.Code, err = s.Journal.NewCode(); err != nil {
		s.halt(journal.Halted{Status: journal.Failed, Error: err.Error()}, err)
		return err
	}
	s.stage(s.state.run.number, wait)
	return s.commit()
}

func (e *Engine) respondHere(ctx context.Context, idOrCode string, response Response) (journal.Approval, error) {
	approval, err := e.Journal.Approval(ctx, idOrCode)
	if err != nil {
		return approval, err
	}
	err = e.with(ctx, approval.SessionID, func(s *session) error {
		defer s.wake()
		if wait := s.state.run.wait; wait == nil || wait.ID != approval.ID || s.state.due(time.Now()) {
			return e.decided(ctx, approval.ID)
		}
		if approval.For != "" {
			asked, err := e.Respond(ctx, approval.For, response)
			approval.Outcome = asked.Outcome
			return cmp.Or(err, s.settleProxy(ctx), s.commit())
		}
		answer, err := s.answer(approval.Wait, response)
		if err != nil {
			return err
		}
		approval.Outcome = answer.Decision
		s.stage(s.state.run.number, answer)
		return s.commit()
	})
	return approval, err
}

// decided says what became of a wait that is no longer open.
func (e *Engine) decided(ctx context.Context, id string) error {
	approval, err := e.Journal.Approval(ctx, id)
	switch outcome := approval.Outcome; {
	case err != nil:
		return err
	case outcome == journal.Expired || outcome == "" && time.Now().After(approval.ExpiresAt):
		err = lang.Errorf("%s is already decided: it has expired.", approval.Code)
	case outcome == journal.Withdrawn || outcome == "":
		err = lang.Errorf("%s is already decided: its run was stopped.", approval.Code)
	case outcome == journal.Denied:
		err = lang.Errorf("%s is already decided: it was denied.", approval.Code)
	case outcome == journal.Answered:
		err = lang.Errorf("%s is already decided: it was answered.", approval.Code)
	default:
		err = lang.Errorf("%s is already decided: it was allowed.", approval.Code)
	}
	return fault.Conflict.Mark(err)
}

// answer turns a response into its event.
func (s *session) answer(wait journal.Wait, r Response) (answer journal.Answer, err error) {
	answer = journal.Answer{Call: wait.Call, Decision: r.Decision, Source: r.Source, Text: strings.TrimSpace(r.Answer)}
	switch {
	case len(r.Answer) > maxAnswer:
		return answer, fault.TooLarge.Mark(lang.Errorf("The answer is over the limit of %d KB. Put it in a file, and name that.", maxAnswer>>10))
	case r.Decision == journal.Denied:
	case wait.Question != nil:
		answer.Decision = journal.Answered
		answer.Text, err = choose(*wait.Question, r.Choices, answer.Text)
	case !r.Decision.Allows():
		err = lang.Errorf("%s is an approval, so it takes a decision: once, session, always or deny.", wait.Code)
	case r.Decision == journal.Once || len(wait.Grants) == 0:
		answer.Decision, answer.Text = journal.Once, ""
	default:
		answer.Rules, answer.Text = grants(wait.Grants, r.Decision, s.scope()), ""
	}
	answer.Text = s.Vault.Redact(answer.Text)
	return answer, fault.Invalid.Mark(err)
}

func grants(targets []permission.Target, decision journal.Decision, scope permission.Scope) (rules []permission.Rule) {
	level, owner := permission.Session, scope.Session
	if decision == journal.Always {
		level, owner = scope.Lasting()
	}
	for _, target := range targets {
		rules = append(rules, permission.Rule{ID: store.NewID(), Effect: permission.Allow, Target: target, Level: level, Owner: owner, CreatedAt: time.Now()})
	}
	return rules
}

// choose returns the answer to a question: the options chosen, and the user's own words.
func choose(q journal.Question, choices []string, text string) (string, error) {
	if numbered := byNumber(q.Options, text); numbered != nil && len(choices) == 0 {
		choices, text = numbered, ""
	}
	if i := slices.IndexFunc(choices, func(choice string) bool { return !slices.Contains(q.Options, choice) }); i >= 0 {
		return "", lang.Errorf("%.200q is not one of the options. To say something else, give it as the answer.", choices[i])
	}
	switch {
	case len(choices) > 1 && !q.Multiple:
		return "", lang.Errorf("This question takes only one option.")
	case len(choices) == 0 && text == "":
		return "", lang.Errorf("This is a question, so it takes an answer.")
	}
	return strings.TrimSpace(strings.Join(choices, "\n") + "\n" + text), nil
}

// byNumber returns the options that a text such as "1, 3" names, or nil if it is
// anything else. A number that is itself an option means that option.
func byNumber(options []string, text string) (chosen []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,，、", r) }) {
		switch n, err := strconv.Atoi(word); {
		case err == nil && slices.Contains(options, word):
			chosen = append(chosen, word)
		case err == nil && n >= 1 && n <= len(options):
			chosen = append(chosen, options[n-1])
		default:
			return nil
		}
	}
	return chosen
}

// IsVerdict reports whether a text is a bare word that would allow or deny an approval, such as "yes".
func IsVerdict(text string) bool {
	return strings.TrimSpace(text) != "" && ResponseTo(journal.Wait{}, text).Answer == ""
}

// ResponseTo reads what a person typed at a wait. Anything but a word of consent
// denies an approval, and tells the model what to do instead.
func ResponseTo(wait journal.Wait, typed string) Response {
	if wait.Question != nil {
		return Response{Answer: typed}
	}
	switch strings.ToLower(strings.Trim(typed, " \n.!。！")) {
	case "y", "yes", "ok", "once", "okay", "sure", "yes please", "是", "是的", "好", "好的", "行", "可以", "允许", "同意":
		return Response{Decision: journal.Once}
	case "s", "session":
		return Response{Decision: journal.ForSession}
	case "a", "always":
		return Response{Decision: journal.Always}
	case "n", "no", "deny", "否", "不", "拒绝":
		typed = ""
	}
	return Response{Decision: journal.Denied, Answer: typed}
}
