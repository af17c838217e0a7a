//go:build linux

package soak

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"keel/internal/journal"
)

// sessions is a client of the API that queues and steers.
type sessions struct {
	*soak
	name string
}

func (s sessions) round(n int, random *rand.Rand) {
	const turns = 6
	key := fmt.Sprint(s.name, n)
	session := s.open(key)
	for turn := range turns {
		run := s.send(session, fmt.Sprintf("work %sm%d", key, turn), []string{"queue", "queue", "steer"}[random.IntN(3)])
		if random.IntN(2) == 0 || turn == turns-1 {
			s.await(run)
			s.pause(random, 2**pace)
		}
	}
}

// approvals has commands wait, and allows each by the API or by its code in a chat, or by both at once.
type approvals struct {
	*soak
	chat *chat
}

func (a approvals) round(n int, random *rand.Rand) {
	session, name := a.open(fmt.Sprint("p", n)), fmt.Sprint("p", n)
	run := a.send(session, "ask "+name, "queue")
	a.equal("the run before its approval", a.await(run).Status, journal.Waiting)
	a.pause(random, 2**pace)
	waits := insist[struct{ Items []journal.Approval }](a.soak, "GET /api/approvals?session_id="+session, nil).Items
	if len(waits) != 1 || a.effects()[name] != 0 {
		a.Errorf("%s has had its effect, or has not one approval: %+v", name, waits)
		return
	}
	if random.IntN(4) == 0 {
		a.chat.tell(a.chat.people[0], waits[0].Code+" 1")
		a.pause(random, 100*time.Millisecond)
	}
	insist[object](a.soak, "POST /api/approvals/"+waits[0].ID, object{"decision": "once"}, http.StatusConflict)
	a.equal("the run after its approval", a.await(run).Status, journal.Completed)
}

// stops ends commands that would go on for long, and have left their process group.
type stops struct{ *soak }

func (s stops) round(n int, random *rand.Rand) {
	text := fmt.Sprint("hang h", n)
	run := s.send(s.open(fmt.Sprint("h", n)), text, "queue")
	for !s.hasHeard(text) && s.Context().Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	s.pause(random, 4**pace)
	insist[object](s.soak, "POST /api/runs/"+run+"/stop", nil)
	s.await(run)
}
