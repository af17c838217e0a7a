// Package live keeps an open page current, over one stream: browsers allow a
// host only six. It carries the session on show, and for all else a version of
// each topic, so a page that has missed news still sees what to fetch again.
package live

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"keel/internal/cluster"
	"keel/internal/journal"
)

// Versions change whenever their topic may have.
type Versions struct {
	Sessions int64 `json:"sessions" doc:"The list of sessions, their state, and what waits for an answer."`
	Settings int64 `json:"settings" doc:"The config, agents, skills, rules, secrets and projects."`
	Work     int64 `json:"work" doc:"Automations, their executions, plans and memories."`
	Teams    int64 `json:"teams" doc:"Leaders, workers, their lights, cards and handbooks."`
	Apps     int64 `json:"apps" doc:"Apps, their badges and their data."`
}

// A Board holds the present versions.
type Board struct {
	mu       sync.Mutex
	versions Versions
	// changed is closed by the next change, and nil while nobody waits for one.
	changed chan struct{}
	// advance adds to the versions, on every node.
	advance func(by Versions)
}

// NewBoard returns a board whose versions are above those of any earlier process.
func NewBoard() *Board {
	now := time.Now().UnixMicro()
	b := &Board{versions: Versions{now, now, now, now, now}}
	b.advance = b.add
	return b
}

// Share keeps the pages of all nodes current.
func (b *Board) Share(node *cluster.Node) {
	b.advance = cluster.Share(node, "versions", b.add)
	node.OnGap(func() { b.add(Versions{1, 1, 1, 1, 1}) })
}

func (b *Board) add(by Versions) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.versions.Sessions += by.Sessions
	b.versions.Settings += by.Settings
	b.versions.Work += by.Work
	b.versions.Teams += by.Teams
	b.versions.Apps += by.Apps
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

func (b *Board) read() (Versions, <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	return b.versions, b.changed
}

// Worked announces a change in background work that no request made.
func (b *Board) Worked() { b.advance(Versions{Work: 1}) }

// Teamed announces a change to a team or a card.
func (b *Board) Teamed() { b.advance(Versions{Teams: 1}) }

// AppChanged announces a change to an app or its data. With code, its commands and tools may be others.
func (b *Board) AppChanged(code bool) {
	if b.advance(Versions{Apps: 1}); code {
		b.advance(Versions{Settings: 1})
	}
}

// Observe takes note of an event that has reached the disk.
func (b *Board) Observe(event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Created, journal.Changed, journal.Input, journal.Wait, journal.Halted, journal.Ended, journal.Erased:
		b.advance(Versions{Sessions: 1})
	case journal.Answer:
		b.advance(Versions{Sessions: 1, Settings: int64(len(body.Rules))})
	}
}

// Around returns the API, with note taken of each request that may have changed
// something. So no feature can forget to announce a change.
func (b *Board) Around(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.ServeHTTP(w, r)
		switch path := r.URL.Path; {
		case r.Method == http.MethodGet, strings.HasPrefix(path, "/hooks/"), path == "/api/automations/preview":
		case strings.HasPrefix(path, "/api/apps/"): // Most of these only read, and an app announces its own changes.
		case strings.HasSuffix(path, "/seen"):
			b.advance(Versions{Sessions: 1, Teams: 1})
		case strings.HasPrefix(path, "/api/cards/"):
			b.Teamed()
		case isConversing(path) && !strings.HasSuffix(path, "/commands"):
			b.advance(Versions{Sessions: 1})
		default:
			b.advance(Versions{Sessions: 1, Settings: 1, Work: 1, Teams: 1})
		}
	})
}

func isConversing(path string) bool {
	for _, prefix := range []string{"/api/sessions", "/api/runs", "/api/approvals", "/api/home", "/api/uploads", "/api/blobs", "/v1/"} {
		if strings.HasPrefix(path, prefix) {
			return true
		}
	}
	return false
}
