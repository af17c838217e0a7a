// Package automation runs work at set times, or when a webhook is called. Every
// slot gets exactly one execution: its record is written in the commit that moves
// the timetable on, and all that follows is driven from that record, so a crash
// at any point neither loses a slot nor fires it again.
package automation

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"

	"keel/internal/automation/timetable"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/permission"
	"keel/internal/snip"
)

const (
	defaultTimeout = 10 * time.Minute
	defaultCatchUp = 12 * time.Hour
	defaultRetries = 2
	longestTimeout = 24 * time.Hour
)

// A Recipe is all that is chosen about an automation. Its JSON is a storage format.
type Recipe struct {
	Name string `json:"name" maxLength:"200"`
	timetable.When
	Webhook bool `json:"webhook,omitempty" doc:"Whether a signed request fires it, with or without a timetable."`

	Text   string `json:"text,omitempty" maxLength:"20000" doc:"Sent as written, with no model asked."`
	Prompt string `json:"prompt,omitempty" maxLength:"100000" doc:"Or else given to an agent in a fresh session, whose answer is sent."`
	Quiet  bool   `json:"quiet,omitempty" doc:"The agent is told that it may have nothing to say, and then nothing is sent."`
	Check  string `json:"check,omitempty" maxLength:"10000" doc:"A command that runs first. The slot is skipped if it exits with 1, or prints what it did last time."`

	To mandate.Address `json:"to,omitempty" maxLength:"500" example:"telegram:7000000001" doc:"web (the default), session:ID, ACCOUNT for its owner, or ACCOUNT:ID."`
	mandate.Mandate

	Timeout string `json:"timeout,omitempty" maxLength:"40" doc:"For each attempt; 10m by default."`
	Retries *int   `json:"retries,omitempty" minimum:"0" maximum:"5" doc:"Further attempts after a failure; 2 by default."`
	CatchUp string `json:"catch_up,omitempty" maxLength:"40" doc:"How late a slot may still start; 12h by default."`
}

// A State says how an automation stands.
type State string

// The states.
const (
	Paused  State = "paused"
	Working State = "running"
	// Failing ones will fire again, but their latest execution failed.
	Failing   State = "failing"
	Scheduled State = "scheduled"
	// Listening ones have a webhook, and no slot left.
	Listening State = "listening"
	// Over says only that nothing more is due. How it went is for its executions to say.
	Over State = "over"
)

// An Automation is a recipe, and how it stands.
type Automation struct {
	ID string `json:"id"`
	Recipe
	Paused    bool       `json:"paused"`
	State     State      `json:"state" enum:"paused,running,failing,scheduled,listening,over"`
	Words     string     `json:"words" doc:"When it fires."`
	NextAt    time.Time  `json:"next_at,omitzero"`
	NextWords string     `json:"next_words,omitempty" doc:"That, as in \"tomorrow at 09:00\"."`
	Last      *Execution `json:"last,omitempty" doc:"Its latest execution."`
	Warning   string     `json:"warning,omitempty" doc:"Why nothing will fire as things stand."`
	CreatedAt time.Time  `json:"created_at"`
}

func invalid(err error) error { return fault.Invalid.Mark(err) }

// settle returns a recipe as it is stored, or why it cannot work. What is as it was
// in the old one is not judged again, so a past reminder can still be renamed.
func (s *Scheduler) settle(ctx context.Context, r, old Recipe) (_ Recipe, err error) {
	r.Name, r.Check, r.To = snip.OneLine(r.Name), strings.TrimSpace(r.Check), cmp.Or(r.To, mandate.Web)
	if err := r.checkWork(); err != nil {
		return r, err
	}
	switch {
	case r.IsZero() && r.Webhook:
		r.Timezone, err = timetable.Zone(r.Timezone)
	case r.IsZero() || r.When != old.When:
		r.When, err = r.Settle(s.Now())
	}
	if err == nil && r.To != old.To {
		err = s.Office.CheckAddress(ctx, r.To)
	}
	if err == nil {
		r.Mandate, err = s.Office.Check(ctx, r.Mandate, old.Grants...)
	}
	for _, text := range []*string{&r.Name, &r.Text, &r.Prompt, &r.Check} {
		*text = s.Office.Engine.Vault.Redact(*text)
	}
	return r, err
}

func (r Recipe) checkWork() error {
	hasText, hasPrompt := strings.TrimSpace(r.Text) != "", strings.TrimSpace(r.Prompt) != ""
	timeout, badTimeout := durationOr(r.Timeout, defaultTimeout)
	_, badWindow := durationOr(r.CatchUp, defaultCatchUp)
	switch {
	case r.Name == "" || strings.ContainsFunc(r.Name, unicode.IsControl):
		return invalid(lang.Errorf("An automation needs a name, such as \"Morning news\"."))
	case hasText == hasPrompt || r.Text != "" && r.Prompt != "":
		return invalid(lang.Errorf("Give either a text to send as written or a prompt for an agent, and not both."))
	case r.Quiet && !hasPrompt:
		return invalid(lang.Errorf("Only an agent can have nothing to say, so quiet needs a prompt. To send a text only at times, give a check."))
	case badTimeout != nil:
		return invalid(lang.Errorf("The timeout is wrong. %w", badTimeout))
	case timeout > longestTimeout:
		return invalid(lang.Errorf("The timeout can be 24h at most. For longer work, use a plan."))
	case badWindow != nil:
		return invalid(lang.Errorf("The catch-up window is wrong. %w", badWindow))
	}
	return nil
}

func durationOr(text string, fallback time.Duration) (time.Duration, error) {
	if text == "" {
		return fallback, nil
	}
	return timetable.Duration(text)
}

// timeout and window cannot fail, since the recipe was settled.
func (r Recipe) timeout() time.Duration {
	d, _ := durationOr(r.Timeout, defaultTimeout)
	return d
}

func (r Recipe) window() time.Duration {
	d, _ := durationOr(r.CatchUp, defaultCatchUp)
	return d
}

func (r Recipe) attempts() int { return 1 + *cmp.Or(r.Retries, new(defaultRetries)) }

// needsSession reports whether firing it is more than sending a text.
func (r Recipe) needsSession() bool { return r.Prompt != "" || r.Check != "" }

// keeperOf names the sessions whose agent may see and change an automation: an
// agent's own, and for a guest those of that chat alone.
func keeperOf(m mandate.Mandate) string {
	if m.GuestOf != "" {
		return "guest:" + m.Dir
	}
	return "agent:" + cmp.Or(m.Agent, permission.DefaultAgent)
}
