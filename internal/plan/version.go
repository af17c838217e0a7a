package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/permission"
)

// The limits of a proposal. Those of texts are in characters.
const (
	maxSteps   = 30
	maxGrants  = 30
	maxTitle   = 100
	maxText    = 4000
	maxCommand = 1000
)

// A PlannedStep is one piece of a plan's work.
type PlannedStep struct {
	Title        string `json:"title"`
	Instructions string `json:"instructions" doc:"All that an agent needs who has not seen the conversation"`
	Check        string `json:"check,omitempty" doc:"A shell command that changes nothing, and exits 0 only once the step is done. With none, the user judges"`
}

// Amounts are what a plan may spend, or has spent.
type Amounts struct {
	Dollars float64 `json:"dollars" minimum:"0" maximum:"100000" required:"false"`
	Tokens  int     `json:"tokens" minimum:"0" maximum:"2000000000" required:"false"`
	Minutes float64 `json:"minutes" minimum:"0" maximum:"100000" required:"false" doc:"Spent in requests and calls. Waiting is free."`
}

// defaultBudget has tokens and minutes too, since a model with no known price spends no dollars.
var defaultBudget = Amounts{Dollars: 5, Tokens: 5_000_000, Minutes: 120}

func (a Amounts) plus(b Amounts) Amounts {
	return Amounts{a.Dollars + b.Dollars, a.Tokens + b.Tokens, a.Minutes + b.Minutes}
}

// or fills in each amount that is zero.
func (a Amounts) or(b Amounts) Amounts {
	return Amounts{cmp.Or(a.Dollars, b.Dollars), cmp.Or(a.Tokens, b.Tokens), cmp.Or(a.Minutes, b.Minutes)}
}

// left returns what a run may still spend of a budget, and whether there is some of each.
func (a Amounts) left(spent Amounts) (rest journal.Cap, some bool) {
	rest = journal.Cap{Dollars: a.Dollars - spent.Dollars, Tokens: a.Tokens - spent.Tokens, Time: time.Duration((a.Minutes - spent.Minutes) * float64(time.Minute))}
	return rest, rest.Dollars > 0 && rest.Tokens > 0 && rest.Time > 0
}

// renewed returns the budget with as much again of each amount that is spent.
func (a Amounts) renewed(spent Amounts) Amounts {
	return Amounts{renew(a.Dollars, spent.Dollars), renew(a.Tokens, spent.Tokens), renew(a.Minutes, spent.Minutes)}
}

func renew[N int | float64](limit, spent N) N {
	if spent < limit {
		return limit
	}
	return spent + limit
}

// A Proposal is the part of a plan that can be edited.
type Proposal struct {
	Title  string              `json:"title"`
	Goal   string              `json:"goal" required:"false" doc:"What all of it is for. Every step is told."`
	Steps  []PlannedStep       `json:"steps" nullable:"false"`
	Grants []permission.Target `json:"grants" nullable:"false" required:"false" doc:"What its steps may do without asking."`
	Budget Amounts             `json:"budget" required:"false" doc:"For the whole plan. An amount of 0 stays as it was."`
}

// An Edition is one version of a plan, which never changes.
type Edition struct {
	Proposal
	Number int       `json:"number"`
	By     string    `json:"by" enum:"agent,user"`
	At     time.Time `json:"at"`
	// Setting has no grants: they are the proposal's.
	Setting mandate.Mandate `json:"setting" doc:"As whom, where and in which mode its steps run."`
}

func (v Edition) mandate() mandate.Mandate {
	v.Setting.Grants = v.Grants
	return v.Setting
}

// tidied returns a proposal as it is stored, or why it cannot be.
func (p Proposal) tidied(redact func(string) string) (Proposal, error) {
	tidy := func(text string) string { return redact(strings.TrimSpace(text)) }
	p.Title, p.Goal, p.Steps = tidy(p.Title), tidy(p.Goal), slices.Clone(p.Steps)
	for i, s := range p.Steps {
		p.Steps[i] = PlannedStep{tidy(s.Title), tidy(s.Instructions), tidy(s.Check)}
	}
	return p, fault.Invalid.Mark(p.check())
}

func (p Proposal) check() error {
	switch {
	case !isTitle(p.Title):
		return lang.Errorf("A plan needs a title: one line of at most %d characters.", maxTitle)
	case longer(p.Goal, maxText):
		return lang.Errorf("The goal is over the limit of %d characters.", maxText)
	case len(p.Steps) == 0 || len(p.Steps) > maxSteps:
		return lang.Errorf("A plan has from 1 to %d steps, and this has %d.", maxSteps, len(p.Steps))
	case len(p.Grants) > maxGrants:
		return lang.Errorf("A plan has at most %d grants.", maxGrants)
	}
	for i, s := range p.Steps {
		switch {
		case !isTitle(s.Title):
			return lang.Errorf("Step %d needs a title: one line of at most %d characters.", i+1, maxTitle)
		case s.Instructions == "" || longer(s.Instructions, maxText):
			return lang.Errorf("Step %d needs instructions, of at most %d characters.", i+1, maxText)
		case longer(s.Check, maxCommand) || strings.ContainsRune(s.Check, 0):
			return lang.Errorf("The check of step %d must be a shell command of at most %d characters. Put a longer one in a script.", i+1, maxCommand)
		}
	}
	return nil
}

func longer(text string, limit int) bool { return utf8.RuneCountInString(text) > limit }

func isTitle(text string) bool {
	return text != "" && !longer(text, maxTitle) && !strings.ContainsFunc(text, unicode.IsControl)
}
