package engine

import (
	"cmp"
	"hash/fnv"
	"slices"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
)

// A Budget limits one run. A zero field means its default.
type Budget struct {
	// Steps limits the model's replies.
	Steps int
	// Failures limits the steps in a row in which every call failed.
	Failures int
	// Repeats limits how often one call may give one result with no news between.
	Repeats int
	// Minutes limits the time spent in requests and calls. Time in the queue,
	// or while Keel is not running, is free.
	Minutes int
	// Subagents limits those that it starts, and a quarter of that those that each of them does.
	// SubagentMinutes is the time of one whose call gives it none.
	Subagents, SubagentDepth, SubagentMinutes int
	// These cap what it spends, and what all runs do in a day. They have no default.
	Tokens, DailyTokens   int
	Dollars, DailyDollars float64
}

// patientCall is how long a call must take for its repeats to be waiting, as
// for a build to finish, and not a loop.
const patientCall = 10 * time.Second

// spending is what a run has used of its budgets.
type spending struct {
	steps       int
	failedSteps int
	time        time.Duration
	tokens      int
	dollars     float64
	children    int
	// seen has a hash of each distinct outcome, and stale those that came again
	// since the last new one.
	seen, stale []uint64
	// Replies that went wrong have small budgets of their own.
	empty, cutOff, proseCalls int
}

func (s *spending) addReply(reply journal.Reply, calls int) {
	s.steps++
	s.pay(reply.Usage, reply.Charge.Dollars())
	s.time += reply.Took
	if calls > 0 {
		s.failedSteps++ // Until one of them succeeds.
	}
	switch {
	case reply.Stop != "":
		s.cutOff++
	case reply.Use == journal.Empty:
		s.empty++
	case reply.Use == journal.ProseCall:
		s.proseCalls++
	default:
		s.empty, s.cutOff = 0, 0
	}
}

func (s *spending) pay(usage model.Usage, dollars float64) {
	s.tokens, s.dollars = s.tokens+usage.Input+usage.Output, s.dollars+dollars
}

func (s *spending) addReceipt(o outcome, took time.Duration) {
	s.time += took
	if !o.Failed {
		s.failedSteps = 0
	}
	if took >= patientCall {
		return
	}
	hash := fnv.New64a()
	hash.Write([]byte(o.Name + "\x00" + o.Arguments + "\x00" + o.Text))
	if sum := hash.Sum64(); slices.Contains(s.seen, sum) {
		s.stale = append(s.stale, sum)
	} else {
		s.seen, s.stale = append(s.seen, sum), nil
	}
}

// repeats counts the times that the latest outcome has come up with no news.
func (s *spending) repeats() int {
	n := 1
	for _, sum := range s.stale {
		if sum == s.stale[len(s.stale)-1] {
			n++
		}
	}
	return n
}

// over returns, in plain words, that a run's own cap is reached, if it is.
func (s *spending) over(c journal.Cap) (cause string) {
	if c.Dollars > 0 && s.dollars >= c.Dollars || c.Tokens > 0 && s.tokens >= c.Tokens || c.Time > 0 && s.time >= c.Time {
		return lang.T("The budget that this work was given is spent.")
	}
	return ""
}

// OrDefault returns the budget with the default for each limit that has one and is zero.
func (b Budget) OrDefault() Budget {
	b.Steps, b.Failures, b.Repeats, b.Minutes = cmp.Or(b.Steps, 200), cmp.Or(b.Failures, 8), cmp.Or(b.Repeats, 5), cmp.Or(b.Minutes, 120)
	b.Subagents, b.SubagentDepth, b.SubagentMinutes = cmp.Or(b.Subagents, 20), cmp.Or(b.SubagentDepth, 2), cmp.Or(b.SubagentMinutes, 30)
	return b
}

// exhausted returns, in plain words, which budget has run out, if any has.
func (b Budget) exhausted(s spending) (cause string) {
	b = b.OrDefault()
	switch {
	case s.steps >= b.Steps:
		return lang.T("The run reached its limit of %d steps. Tell it to go on, or %s.", b.Steps, raise("steps"))
	case s.failedSteps >= b.Failures:
		return lang.T("The run was ended because its tool calls failed %d times in a row. To allow more, %s.", b.Failures, raise("failures"))
	case len(s.stale) > 0 && s.repeats() >= b.Repeats:
		return lang.T("The run was ended because it repeated the same call %d times with the same result. To allow more, %s.", s.repeats(), raise("repeats"))
	case s.time >= time.Duration(b.Minutes)*time.Minute:
		return lang.T("The run reached its limit of %d minutes of work. Tell it to go on, or %s.", b.Minutes, raise("minutes"))
	}
	return b.overspent(s)
}

// overspent is [Budget.exhausted] for money and tokens alone.
func (b Budget) overspent(s spending) (cause string) {
	switch {
	case b.Dollars > 0 && s.dollars >= b.Dollars:
		return lang.T("The run reached its limit of $%g. Tell it to go on, or %s.", b.Dollars, raise("dollars"))
	case b.Tokens > 0 && s.tokens >= b.Tokens:
		return lang.T("The run reached its limit of %d tokens. Tell it to go on, or %s.", b.Tokens, raise("tokens"))
	}
	return ""
}

// raise says where a person raises a limit.
func raise(key string) string {
	return lang.T("raise the limit in Settings under Limits, or with `keel config set budget.%s N`", key)
}
