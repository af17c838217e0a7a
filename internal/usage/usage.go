// Package usage reports the tokens and the money that models have taken. The
// figures change in the same transaction as each reply, and outlast its session.
package usage

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/command"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

// A Row is the usage of one group. The keys that were not grouped by are empty.
type Row struct {
	Day      string      `json:"day,omitempty" doc:"In the server's time zone."`
	Model    string      `json:"model,omitempty"`
	Agent    string      `json:"agent,omitempty"`
	Channel  string      `json:"channel,omitempty" doc:"The source of the inputs."`
	Requests int         `json:"requests"`
	Usage    model.Usage `json:"usage"`
	Cost     float64     `json:"cost" doc:"In US dollars. A model whose price is not known adds nothing."`
}

// A Query chooses days, and how to group them.
type Query struct {
	By   []string `query:"by" doc:"Any of day, model, agent and channel. With none, there is one row of totals."`
	From string   `query:"from" example:"2026-12-01" doc:"The first day."`
	To   string   `query:"to" doc:"The last day."`
	endpoint.Paging
}

// A Ledger holds the usage.
type Ledger struct{ DB *store.DB }

// Report returns the rows that a query chooses, the latest day first.
func (l Ledger) Report(ctx context.Context, q Query) (store.Page[Row], error) {
	for _, day := range []string{q.From, q.To} {
		if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
			return store.Page[Row]{}, fault.Invalid.Mark(lang.Errorf("%.40q is not a day such as 2026-12-31.", day))
		}
	}
	for _, by := range q.By {
		if !slices.Contains([]string{"day", "model", "agent", "channel"}, by) {
			return store.Page[Row]{}, fault.Invalid.Mark(lang.Errorf("Cannot group by %.40q; choose from day, model, agent and channel.", by))
		}
	}
	skipped, err := journal.SeqOf(q.Cursor)
	if err != nil {
		return store.Page[Row]{}, err
	}
	by := func(key string) bool { return slices.Contains(q.By, key) }
	rows, err := store.All(ctx, l.DB, scan, `SELECT CASE WHEN $1 THEN day ELSE '' END, CASE WHEN $2 THEN model ELSE '' END,
		CASE WHEN $3 THEN agent ELSE '' END, CASE WHEN $4 THEN channel ELSE '' END,
		SUM(requests), SUM(input), SUM(cache_read), SUM(cache_write), SUM(output), SUM(cost)
		FROM usage WHERE day >= $5 AND ($6 = '' OR day <= $6) GROUP BY 1, 2, 3, 4 ORDER BY 1 DESC, 2, 3, 4 LIMIT $7 OFFSET $8`,
		by("day"), by("model"), by("agent"), by("channel"), q.From, q.To, q.Limit+1, skipped)
	return store.Paged(rows, q.Limit, func(Row) string { return strconv.FormatInt(skipped+int64(q.Limit), 10) }), err
}

// Today returns a row for each model that has been used since midnight.
func (l Ledger) Today(ctx context.Context) ([]Row, error) {
	const most = 100
	page, err := l.Report(ctx, Query{By: []string{"model"}, From: time.Now().Format(time.DateOnly), Paging: endpoint.Paging{Limit: most}})
	return page.Items, err
}

func scan(row store.Row) (r Row, err error) {
	err = row.Scan(&r.Day, &r.Model, &r.Agent, &r.Channel, &r.Requests, &r.Usage.Input, &r.Usage.CacheRead, &r.Usage.CacheWrite, &r.Usage.Output, &r.Cost)
	return r, err
}

// Routes adds the usage to the API.
func (l Ledger) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/usage", "Report tokens and cost by day, model, agent and channel", func(ctx context.Context, q *Query) (store.Page[Row], error) {
		return l.Report(ctx, *q)
	})
}

// Command returns /usage.
func (l Ledger) Command() command.Command {
	return command.Command{Name: "usage", Help: lang.T("Show today's tokens and cost"), Run: func(ctx context.Context, _, _ string) (command.Outcome, error) {
		today, err := l.Today(ctx)
		lines := []string{lang.T("Today:")}
		for _, row := range today {
			lines = append(lines, row.Model+"  "+Describe(row.Usage, row.Cost))
		}
		if len(today) == 0 {
			lines = []string{lang.T("No model has been used today.")}
		}
		return command.Outcome{Text: strings.Join(lines, "\n")}, err
	}}
}

// Describe puts some usage and its cost into a few words.
func Describe(u model.Usage, cost float64) string {
	text := lang.T("%d in (%d cached), %d out", u.Input, u.CacheRead, u.Output)
	if cost > 0 {
		text += ", $" + strconv.FormatFloat(cost, 'f', 4, 64)
	}
	return text
}
