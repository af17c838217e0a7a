//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"keel/internal/fakemodel"
)

const usualLength = 100

// A size is how much a data directory holds.
type size struct {
	name string
	// longest is one session's share of the messages.
	sessions, messages, longest int
	// edits are turns that wrote a file, and firings the executions of one automation.
	edits, memories, automations, firings, projects, cards int
	// roomTurns are in one of the rooms, and its two members answer each.
	plans, rooms, roomTurns int
	// tools are those of each of the MCP servers.
	skills, agents, servers, tools int
}

var (
	light = size{
		name: "small", sessions: 20, messages: 2000, longest: 200,
		edits: 20, memories: 20, automations: 5, firings: 5, projects: 1, cards: 10, plans: 5, rooms: 2, roomTurns: 20,
		skills: 5, agents: 2, servers: 1, tools: 10,
	}
	// heavy is ten times what a heavy user has.
	heavy = size{
		name: "large", sessions: 20_000, messages: 2_000_000, longest: 20_000,
		edits: 2000, memories: 10_000, automations: 1000, firings: 5000, projects: 100, cards: 2000, plans: 1000, rooms: 200, roomTurns: 2000,
		skills: 1000, agents: 100, servers: 100, tools: 100,
	}
)

// A household is a Keel that has been in use for three years.
type household struct {
	*agent
	// ids names some of what it holds, for the {placeholders} of features.
	ids  map[string]string
	chat conversation
}

// moveIn fills a data directory, or takes up one that an earlier run left in dir, and serves it.
func moveIn(ctx context.Context, l *lab, dir string, s size) (*household, error) {
	a, err := l.installAt(ctx, l.products[0], filepath.Join(dir, s.name))
	if err == nil {
		_, err = a.start(ctx)
	}
	if err != nil {
		return nil, err
	}
	daysAgo := func(n int) string { return time.Now().AddDate(0, 0, -n).Format(time.DateOnly) }
	h := &household{agent: a, ids: map[string]string{"home": a.home, "workspace": a.workspace, "monday": daysAgo(58), "sunday": daysAgo(51)}}
	if err := h.furnish(ctx, s); err != nil {
		return nil, err
	}
	record := filepath.Join(a.home, "ids.json")
	data, err := os.ReadFile(record)
	if errors.Is(err, fs.ErrNotExist) {
		err = h.fill(ctx, s)
	} else if err == nil {
		err = json.Unmarshal(data, &h.ids)
	}
	if h.ids["visits"] += "."; err == nil {
		h.chat, err = connectChat(ctx, a, len(h.ids["visits"]))
	}
	if err != nil {
		return nil, err
	}
	data, err = json.Marshal(h.ids)
	return h, errors.Join(err, os.WriteFile(record, data, 0o600))
}

func (h *household) fill(ctx context.Context, s size) error {
	for _, fill := range []func(context.Context, size) error{h.fillProjects, h.fillSessions, h.fillPlans, h.fillRooms, h.fillEdits, h.fillAutomations} {
		if err := fill(ctx, s); err != nil {
			return err
		}
	}
	if err := shelve(ctx, h.agent, s.memories); err != nil {
		return err
	}
	_, err := searchKeel(ctx, h.agent, word(vocabulary)) // It waits for the index.
	return err
}

// create posts something, and notes its id under a name.
func (h *household) create(ctx context.Context, name, path string, in object) error {
	var created struct{ ID string }
	err := callKeel(ctx, h.agent, http.MethodPost, path, in, &created)
	h.ids[name] = created.ID
	return err
}

func (h *household) fillProjects(ctx context.Context, s size) (err error) {
	for i := 0; i < s.projects && err == nil; i++ {
		dir := filepath.Join(h.home, fmt.Sprint("project", i))
		err = errors.Join(os.Mkdir(dir, 0o700), h.create(ctx, fmt.Sprint("project", i), "/api/projects", object{"path": dir}))
	}
	for i, next := 0, prose(1); i < s.cards && err == nil; i++ {
		card := object{"title": fmt.Sprint("Card ", i, " ", next(4)), "spec": next(150)}
		err = callKeel(ctx, h.agent, http.MethodPost, "/api/projects/"+h.ids["project0"]+"/cards", card, new(struct{}))
	}
	return err
}

// fillSessions gives the sessions lengths that fall off exponentially. A tenth are archived, and a tenth in projects.
func (h *household) fillSessions(ctx context.Context, s size) (err error) {
	const span = 3 * 365 * 24 * time.Hour
	random, next, left := rand.New(rand.NewPCG(2, 2)), prose(2), s.messages-s.longest-usualLength
	for i := s.sessions - 2; i > 0 && err == nil; i-- {
		length := min(left, 2+2*int(random.ExpFloat64()*float64(left/i-2)/2+0.5))
		session := conversationOf(next, max(length, 2), span/time.Duration(s.sessions)*time.Duration(i))
		left -= length
		switch i % 10 {
		case 3:
			session["archived"] = true
		case 4:
			session["project_id"] = h.ids[fmt.Sprint("project", random.IntN(s.projects))]
		}
		err = h.create(ctx, "", "/api/sessions/import", session)
	}
	return errors.Join(err, h.create(ctx, "session", "/api/sessions/import", conversationOf(next, usualLength, time.Hour)),
		h.create(ctx, "longest", "/api/sessions/import", conversationOf(next, s.longest, time.Hour)))
}

// conversationOf returns a session to import, which ended a while ago.
func conversationOf(next func(words int) string, length int, ago time.Duration) object {
	messages := make([]object, length)
	for i := range messages {
		at := time.Now().Add(-ago - time.Duration(length-i)*20*time.Second)
		messages[i] = object{"role": []string{"user", "assistant"}[i%2], "text": next([]int{12, 40}[i%2]), "at": at}
	}
	messages[length-1]["text"] = "That is the last word."
	return object{"title": "On " + next(4), "messages": messages}
}

func (h *household) fillEdits(ctx context.Context, s size) (err error) {
	const perSession = 20
	var say conversation
	for i, next := 0, prose(3); i < s.edits && err == nil; i++ {
		if i%perSession == 0 {
			if err := h.create(ctx, "worked", "/api/sessions", object{"title": "Notes"}); err != nil {
				return err
			}
			if say, err = followKeel(ctx, h.agent, h.ids["worked"]); err != nil {
				return err
			}
		}
		_, err = session{h.agent, say}.take(fakemodel.Call("write", object{"path": fmt.Sprintf("notes/%d.md", i), "content": next(300)}))
	}
	return err
}

func (h *household) fillAutomations(ctx context.Context, s size) error {
	err := errors.Join(createAutomations(ctx, h.agent, s.automations-1),
		h.create(ctx, "automation", "/api/automations", object{"name": "Stretch", "every": "30d", "text": "Time to stretch."}))
	for i := 0; i < s.firings && err == nil; i++ {
		err = h.fire(ctx)
	}
	return err
}

// fire runs the automation, and waits for its end.
func (h *household) fire(ctx context.Context) error {
	if err := h.create(ctx, "execution", "/api/automations/"+h.ids["automation"]+"/run", object{}); err != nil {
		return err
	}
	return h.awaitCompleted(ctx, "/api/executions/"+h.ids["execution"])
}

func (h *household) awaitCompleted(ctx context.Context, path string) (err error) {
	for work := (struct{ Status string }{}); err == nil && work.Status != "completed"; time.Sleep(time.Millisecond) {
		if err = callKeel(ctx, h.agent, http.MethodGet, path, nil, &work); work.Status == "failed" {
			return fmt.Errorf("%s has failed", path)
		}
	}
	return err
}

// fillPlans runs plans of three steps to their end.
func (h *household) fillPlans(ctx context.Context, s size) (err error) {
	for i, next := 0, prose(4); i < s.plans && err == nil; i++ {
		step := object{"title": next(3), "instructions": next(40), "check": "true"}
		draft := fakemodel.Call("draft_plan", object{"title": "Tidy " + next(3), "goal": next(20), "steps": []object{step, step, step}})
		_, err = h.run(ctx, "ask", h.model.expect(draft).message)
		var drafts struct{ Items [1]struct{ ID string } }
		if err = cmp.Or(err, callKeel(ctx, h.agent, http.MethodGet, "/api/plans?status=draft", nil, &drafts)); err == nil {
			err = h.create(ctx, "plan", "/api/plans/"+drafts.Items[0].ID+"/approve", object{"version": 1})
		}
		if err == nil {
			err = h.awaitCompleted(ctx, "/api/plans/"+h.ids["plan"])
		}
	}
	return err
}

func (h *household) fillRooms(ctx context.Context, s size) (err error) {
	next := prose(5)
	for i := 0; i < s.rooms && err == nil; i++ {
		err = h.create(ctx, "room", "/api/rooms", object{"title": "Launch " + next(3), "members": []string{"writer", "critic"}})
	}
	if err != nil {
		return err
	}
	say, err := followKeel(ctx, h.agent, h.ids["room"])
	for i := 0; i < s.roomTurns && err == nil; i++ {
		_, err = say("@all " + next(12))
	}
	return err
}

// prose returns a source of texts with about so many words, which follow Zipf's law. A fifth of the texts are Chinese.
func prose(seed uint64) func(words int) string {
	random := rand.New(rand.NewPCG(seed, 3))
	ranks := rand.NewZipf(random, 1.07, 2, vocabulary-1)
	return func(words int) string {
		spell, between := word, " "
		if random.IntN(5) == 0 {
			spell, between = hanWord, ""
		}
		said := make([]string, words/2+1+random.IntN(words))
		for i := range said {
			said[i] = spell(int(ranks.Uint64()))
		}
		return strings.Join(said, between)
	}
}

// hanWord returns two out of 3,000 characters.
func hanWord(rank int) string {
	const characters = 3000
	return string([]rune{'一' + rune(rank%characters), '一' + rune((rank*7+rank/characters+1)%characters)})
}
