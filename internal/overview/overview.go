// Package overview computes Home: what needs the owner, what has finished since they
// last looked, what is running and what comes next. It keeps no copy of any of that,
// so it cannot disagree with the records, and a turn writes nothing for its sake.
package overview

import (
	"cmp"
	"context"
	"errors"
	"time"

	"keel/internal/automation"
	"keel/internal/channel"
	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/memory"
	"keel/internal/plan"
	"keel/internal/store"
)

// upcoming is how many of the next firings Home has. The list of automations has the rest.
const upcoming = 5

// A Part is the start of a list, and the length of all of it.
type Part[T any] struct {
	Items []T `json:"items" nullable:"false"`
	Count int `json:"count"`
}

// Home is the first page of the web app.
type Home struct {
	At    time.Time `json:"at" doc:"When it was computed."`
	Since time.Time `json:"since" doc:"What finished before this is left out."`

	Needs    Needs                       `json:"needs"`
	Finished Finished                    `json:"finished"`
	Running  Underway                    `json:"running"`
	Next     Part[automation.Automation] `json:"next" doc:"Soonest first."`
}

// Needs is what will not go on, or not go well, without the owner.
type Needs struct {
	Approvals   Part[Asking]                `json:"approvals" doc:"With the questions, oldest first."`
	Plans       Part[plan.Plan]             `json:"plans"`
	Pairings    Part[channel.Pairing]       `json:"pairings"`
	Undelivered Part[channel.Delivery]      `json:"undelivered"`
	Failing     Part[automation.Automation] `json:"failing"`
	Memories    Part[memory.Memory]         `json:"memories" doc:"The candidates that wait for review, newest first."`
}

// Finished is what has ended, latest first.
type Finished struct {
	Executions    Part[automation.Streak] `json:"executions" doc:"Those of one automation that ended alike are one item."`
	Plans         Part[plan.Plan]         `json:"plans"`
	Conversations Part[Answered]          `json:"conversations" doc:"Those that have not been opened since."`
}

// Underway is what has begun, and needs nobody.
type Underway struct {
	Executions    Part[automation.Execution] `json:"executions"`
	Plans         Part[plan.Plan]            `json:"plans"`
	Conversations Part[Busy]                 `json:"conversations"`
}

// An Overview reads the records of every kind of work.
type Overview struct {
	Looks
	Journal     *journal.Journal
	Chats       *channel.Hub
	Automations *automation.Scheduler
	Plans       *plan.Desk
	Memories    *memory.Shelf
}

type homeInput struct {
	Since time.Time `query:"since" doc:"The default is when the owner last looked."`
	Limit int       `query:"limit" default:"10" minimum:"1" maximum:"200" doc:"For each part."`
}

// Routes adds Home to the API.
func (o Overview) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/home", "Get what needs you, what has finished, what is running and what comes next", o.home)
	endpoint.Action(api, "POST /api/home/seen", "Record how far you have looked at Home", func(_ context.Context, in *struct{ Body Look }) error {
		return o.atHome(in.Body)
	})
	endpoint.Action(api, "POST /api/sessions/{id}/seen", "Record that you have seen a session as it is now", func(_ context.Context, in *endpoint.ByID) error {
		return o.atSession(in.ID)
	})
}

func (o Overview) home(ctx context.Context, in *homeInput) (home Home, err error) {
	if home.At, home.Since = time.Now(), in.Since; home.Since.IsZero() {
		if home.Since, err = o.Seen(ctx, ""); err != nil {
			return home, err
		}
	}
	err = cmp.Or(o.addSessions(ctx, &home, in.Limit), o.addChats(ctx, &home, in.Limit), o.addAutomations(ctx, &home, in.Limit), o.addPlans(ctx, &home, in.Limit),
		o.addCandidates(ctx, &home, in.Limit))
	return home, err
}

func (o Overview) addChats(ctx context.Context, home *Home, limit int) (err error) {
	pairings, failure := o.Chats.Pairings(ctx)
	home.Needs.Pairings = Part[channel.Pairing]{pairings[:min(limit, len(pairings))], len(pairings)}
	home.Needs.Undelivered.Items, home.Needs.Undelivered.Count, err = o.Chats.Stuck(ctx, limit)
	return cmp.Or(failure, err)
}

func (o Overview) addAutomations(ctx context.Context, home *Home, limit int) error {
	var (
		counts automation.Counts
		errs   [5]error
	)
	home.Needs.Failing.Items, errs[0] = o.Automations.Troubled(ctx, limit)
	home.Finished.Executions.Items, errs[1] = o.Automations.Finished(ctx, home.Since, limit)
	home.Running.Executions.Items, errs[2] = o.Automations.Underway(ctx, limit)
	home.Next.Items, errs[3] = o.Automations.Upcoming(ctx, min(limit, upcoming))
	counts, errs[4] = o.Automations.Count(ctx, home.Since)
	home.Needs.Failing.Count, home.Finished.Executions.Count = counts.Troubled, counts.Finished
	home.Running.Executions.Count, home.Next.Count = counts.Underway, counts.Upcoming
	return errors.Join(errs[:]...)
}

// addCandidates counts only what one page does not hold, since a census reads every memory.
func (o Overview) addCandidates(ctx context.Context, home *Home, limit int) error {
	page, err := o.Memories.List(ctx, memory.Selection{State: memory.Candidate}, "", limit)
	census := memory.Census{Candidate: len(page.Items)}
	if page.Next != "" && err == nil {
		census, err = o.Memories.Count(ctx)
	}
	home.Needs.Memories = Part[memory.Memory]{page.Items, census.Candidate}
	return err
}

// addPlans counts first, since most of the time there is none to read.
func (o Overview) addPlans(ctx context.Context, home *Home, limit int) error {
	counts, err := o.Plans.Count(ctx, home.Since)
	part := func(count int, list func(context.Context, string, int) (store.Page[plan.Plan], error)) Part[plan.Plan] {
		page := store.Page[plan.Plan]{Items: []plan.Plan{}}
		if count > 0 && err == nil {
			page, err = list(ctx, "", limit)
		}
		return Part[plan.Plan]{page.Items, count}
	}
	home.Needs.Plans = part(counts.NeedingUser, o.Plans.NeedingUser)
	home.Running.Plans = part(counts.UnderWay, o.Plans.UnderWay)
	home.Finished.Plans = part(counts.EndedAfter, func(ctx context.Context, cursor string, limit int) (store.Page[plan.Plan], error) {
		return o.Plans.EndedAfter(ctx, home.Since, cursor, limit)
	})
	return err
}
