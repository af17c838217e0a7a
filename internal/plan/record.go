// Package plan does long work one step at a time. An agent drafts the steps, and
// nothing runs until the user has approved that very version. A step is done when
// its check passes or the user says so, and never because a model does.
//
// A plan is a record (record.go), from which its status and the runner's next move
// both follow. The user's words (control.go, revise.go) and the runner (step.go, ending.go) only add to it.
package plan

import (
	"fmt"
	"slices"
	"time"

	"keel/internal/mandate"
	"keel/internal/permission"
)

// maxFailures is how often a step's check may fail before the user is asked.
const maxFailures = 3

// A Status says how a plan stands.
type Status string

// The statuses.
const (
	// Drafted plans have a latest version that is not approved.
	Drafted Status = "draft"
	Queued  Status = "queued"
	Running Status = "running"
	// Waiting plans have a step that waits for an approval or an answer.
	Waiting   Status = "waiting"
	NeedsUser Status = "needs_you"
	Paused    Status = "paused"
	Completed Status = "completed"
	Cancelled Status = "cancelled"
	Discarded Status = "discarded"
)

func (s Status) ended() bool { return s == Completed || s == Cancelled || s == Discarded }

// A Need is why a plan cannot go on without the user.
type Need string

// The needs.
const (
	// NeedsReview is for a step that has no check.
	NeedsReview Need = "review"
	// NeedsCertainty is for a step that was cut off, and that no check has shown to be done.
	NeedsCertainty Need = "uncertain"
	NeedsRepair    Need = "failed"
	NeedsBudget    Need = "budget"
)

// A State says how far an attempt has come.
type State string

// The states.
const (
	Working State = "working"
	// Stopped work was paused, or ran out of budget, between two calls. The next attempt continues it.
	Stopped State = "stopped"
	// Unchecked work is over, and its check is yet to run.
	Unchecked State = "unchecked"
	Checking  State = "checking"
	Passed    State = "passed"
	Failed    State = "failed"
	// Reported work is over, and has no check.
	Reported  State = "reported"
	Uncertain State = "uncertain"
	// Broken says that the work or the check could not be run, which another try would not mend.
	Broken State = "broken"
)

// A Ruling is the user's word on an attempt.
type Ruling string

// The rulings.
const (
	Accepted Ruling = "accepted"
	Retried  Ruling = "retried"
)

// A StepAttempt is the evidence of one try at a step.
type StepAttempt struct {
	Number    int       `json:"number" doc:"Counts the attempts of the whole plan."`
	Step      int       `json:"step" doc:"Counts from 1."`
	Version   int       `json:"version"`
	State     State     `json:"state" enum:"working,stopped,unchecked,checking,passed,failed,reported,uncertain,broken"`
	Session   string    `json:"session_id,omitempty" doc:"Has its transcript."`
	StartedAt time.Time `json:"started_at"`
	Answer    string    `json:"answer,omitempty" doc:"What the agent said. It proves nothing."`
	Error     string    `json:"error,omitempty"`
	Changed   []string  `json:"changed,omitempty" nullable:"false" doc:"The files that it changed."`
	CutOff    bool      `json:"cut_off,omitempty" doc:"Whether a call was cut off, and may have had its effect."`
	Checked   Checked   `json:"check,omitzero" required:"false"`
	Spent     Amounts   `json:"spent"`
	Ruling    Ruling    `json:"ruling,omitempty" enum:"accepted,retried" doc:"What the user made of it."`
	Note      string    `json:"note,omitempty" doc:"What the user told the next attempt."`
}

// Checked is what came of a check.
type Checked struct {
	Command string `json:"command"`
	Runs    int    `json:"runs" doc:"One that is interrupted is run again."`
	Output  string `json:"output"`
	Exit    *int   `json:"exit,omitempty" doc:"Absent if it has not ended by itself."`
}

func (a *StepAttempt) done() bool { return a.State == Passed || a.Ruling == Accepted }

// live reports whether it has a run that has not been seen to end.
func (a *StepAttempt) live() bool { return a.State == Working || a.State == Checking }

// A record is all that is known of a plan. Its JSON is a storage format.
type record struct {
	ID        string          `json:"id"`
	Session   string          `json:"session"`
	Address   mandate.Address `json:"address"`
	CreatedAt time.Time       `json:"created_at"`
	Approved  int             `json:"approved"`
	Paused    bool            `json:"paused"`
	Cancelled bool            `json:"cancelled"`
	// Halting says that the live run was told to stop. It outlasts a pause that is over sooner.
	Halting  bool          `json:"halting"`
	Attempts []StepAttempt `json:"attempts"`
	// InHand is the step of the current attempt, by which an edit of it is known.
	InHand PlannedStep `json:"in_hand"`
	// Granted is what that attempt's session has been granted.
	Granted []permission.Target `json:"granted"`
	// Told is the latest news that was posted.
	Told string `json:"told"`

	// latest is the only version that can run, or be approved.
	latest    Edition
	changedAt time.Time
}

// done counts the steps that are done, which are always the first.
func (r *record) done() (n int) {
	for i := range r.Attempts {
		if r.Attempts[i].done() {
			n++
		}
	}
	return n
}

// step returns the first that is not done, of a plan that has one.
func (r *record) step() PlannedStep { return r.latest.Steps[r.done()] }

// current returns the latest attempt at that step, or a blank one.
func (r *record) current() *StepAttempt {
	if n := len(r.Attempts); n > 0 && !r.Attempts[n-1].done() {
		return &r.Attempts[n-1]
	}
	return &StepAttempt{}
}

func (r *record) spent() (sum Amounts) {
	for _, a := range r.Attempts {
		sum = sum.plus(a.Spent)
	}
	return sum
}

// failures counts the step's failed checks since the user last had it tried again.
func (r *record) failures() (n int) {
	for _, a := range r.Attempts {
		if a.done() || a.Ruling == Retried {
			n = 0
		} else if a.State == Failed {
			n++
		}
	}
	return n
}

// need returns why the step cannot go on, if it cannot.
func (r *record) need() Need {
	switch a := r.current(); {
	case a.Ruling == Retried:
	case a.live() || a.State == Unchecked:
		return ""
	case a.State == Reported:
		return NeedsReview
	case a.State == Uncertain:
		return NeedsCertainty
	case a.State == Broken || r.failures() >= maxFailures:
		return NeedsRepair
	}
	if _, some := r.latest.Budget.left(r.spent()); !some {
		return NeedsBudget
	}
	return ""
}

// status is never [Waiting], which only the journal knows.
func (r *record) status() Status {
	switch {
	case r.Cancelled && r.Approved == 0:
		return Discarded
	case r.Cancelled:
		return Cancelled
	case r.Approved != r.latest.Number:
		return Drafted
	case r.done() == len(r.latest.Steps):
		return Completed
	case r.Paused:
		return Paused
	case r.current().live():
		return Running
	case r.need() != "":
		return NeedsUser
	}
	return Queued
}

// news names what the user should be told now, if there is anything that they have not been.
func (r *record) news() string {
	status := r.status()
	name := fmt.Sprintf("plan:%s:%d:%d:%s:%s", r.ID, r.Approved, len(r.Attempts), status, r.current().Ruling)
	if status != Completed && status != NeedsUser || name == r.Told {
		return ""
	}
	return name
}

// regranted reports whether the latest version has other grants than the current attempt's session.
func (r *record) regranted() bool { return !slices.Equal(r.Granted, r.latest.Grants) }

// working returns the session of the live run, if there is one.
func (r *record) working() string {
	if a := r.current(); a.live() {
		return a.Session
	}
	return ""
}

// due reports whether the runner has anything to do.
func (r *record) due() bool { return r.current().live() || r.status() == Queued || r.news() != "" }
