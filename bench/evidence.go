//go:build linux

package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// top is how many hits count.
const top = 10

// A labelled is a conversation, with questions that name the messages which answer them.
type labelled struct {
	Name      string
	Sessions  [][]message
	Questions []question
}

type message struct {
	ID, Role, Text string
	Speaker        string
	At             time.Time
}

type question struct {
	Text     string
	Evidence []string
}

// A layout is a way to import a conversation.
type layout struct {
	name                  string
	whole, names, undated bool
}

//go:embed evidence_zh.json
var chineseSet []byte

// evidence measures the share of the evidence that search finds, in Chinese and on LoCoMo.
func evidence(ctx context.Context, l *lab) ([]row, error) {
	var chinese labelled
	if err := json.Unmarshal(chineseSet, &chinese); err != nil {
		return nil, err
	}
	rows, err := evidenceRows(ctx, l, layout{name: "Chinese"}, []labelled{chinese})
	if err != nil || *locomoPath == "" {
		return rows, err
	}
	conversations, err := readLoCoMo(*locomoPath)
	if err != nil {
		return nil, err
	}
	for _, way := range []layout{
		{name: "LoCoMo", names: true},
		{name: "LoCoMo in one session, undated", names: true, whole: true, undated: true},
		{name: "LoCoMo without names"},
		{name: "LoCoMo in one session, undated, without names", whole: true, undated: true},
	} {
		more, err := evidenceRows(ctx, l, way, conversations)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

// evidenceRows gives each conversation a Keel of its own, and returns the mean over all questions.
func evidenceRows(ctx context.Context, l *lab, way layout, all []labelled) (rows []row, _ error) {
	var shares []float64
	for _, c := range all {
		a, err := l.serveKeel(ctx)
		if err != nil {
			return nil, err
		}
		ids, err := c.importAs(ctx, a, way)
		if err != nil {
			return nil, err
		}
		own, err := each(c.Questions, func(q question) (float64, error) { return q.share(ctx, a, ids) })
		if a.stop(); err != nil {
			return nil, err
		}
		if shares = append(shares, own...); len(all) > 1 {
			rows = append(rows, evidenceRow(way.name+": "+c.Name, own, target{}))
		}
	}
	return append(rows, evidenceRow(way.name, shares, atLeast(69))), nil
}

func evidenceRow(name string, shares []float64, t target) row {
	sum := 0.0
	for _, share := range shares {
		sum += share
	}
	name = fmt.Sprintf("%s (%d questions)", name, len(shares))
	return row{name: name, unit: "%", figures: []float64{100 * sum / float64(len(shares))}, baseline: alone, target: t}
}

// A hit is what identifies a message in a search's reply.
type hit struct {
	Session string `json:"session_id"`
	Text    string
}

// importAs returns the ids that each message may have.
func (c labelled) importAs(ctx context.Context, a *agent, way layout) (map[hit][]string, error) {
	sessions, ids := c.Sessions, map[hit][]string{}
	if way.whole {
		sessions = [][]message{slices.Concat(sessions...)}
	}
	for _, session := range sessions {
		messages := make([]object, len(session))
		for i, m := range session {
			if messages[i] = (object{"role": m.Role, "text": m.Text}); way.names {
				messages[i]["text"] = m.Speaker + ": " + m.Text
			}
			if !way.undated && !m.At.IsZero() {
				messages[i]["at"] = m.At
			}
		}
		id, err := importSession(ctx, a, messages)
		if err != nil {
			return nil, err
		}
		for i, m := range session {
			key := hit{id, messages[i]["text"].(string)}
			ids[key] = append(ids[key], m.ID)
		}
	}
	return ids, nil
}

// share returns how much of a question's evidence is among its hits.
func (q question) share(ctx context.Context, a *agent, ids map[hit][]string) (float64, error) {
	hits, err := searchKeel(ctx, a, q.Text)
	found := 0
	for _, id := range q.Evidence {
		if slices.ContainsFunc(hits, func(h hit) bool { return slices.Contains(ids[h], id) }) {
			found++
		}
	}
	return float64(found) / float64(len(q.Evidence)), err
}

func importSession(ctx context.Context, a *agent, messages []object) (id string, _ error) {
	var created struct{ ID string }
	err := callKeel(ctx, a, http.MethodPost, "/api/sessions/import", object{"title": "bench", "messages": messages}, &created)
	return created.ID, err
}

func searchKeel(ctx context.Context, a *agent, text string) ([]hit, error) {
	var page struct{ Items []hit }
	err := callKeel(ctx, a, http.MethodGet, fmt.Sprintf("/api/search?limit=%d&q=%s", top, url.QueryEscape(text)), nil, &page)
	return page.Items, err
}
