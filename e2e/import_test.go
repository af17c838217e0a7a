//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/overview"
	"keel/internal/store"

	"keel/e2e/harness"
)

func spoken(role, text string, at ...string) object {
	message := object{"role": role, "text": text}
	if len(at) > 0 {
		message["at"] = at[0]
	}
	return message
}

func imported(s *harness.Server, conversation object) journal.Session {
	return harness.Call[journal.Session](s, "POST /api/sessions/import", conversation)
}

func listedSessions(s *harness.Server, query string) []journal.Session {
	return harness.Call[store.Page[journal.Session]](s, "GET /api/sessions?limit=200"+query, nil).Items
}

// dialogue returns each turn of a session as its input and its answer.
func dialogue(s *harness.Server, session string) (lines []string) {
	for _, turn := range s.Turns(session) {
		lines = append(lines, turn.Input.Text+" → "+turn.Answer)
	}
	return lines
}

func TestAnImportKeepsItsTimesAndGoesOnWithEveryProtocol(t *testing.T) {
	t.Parallel()
	k, fakes := withServices(t, echo)
	k.WriteConfig(strings.Replace(k.Read(k.Home+"/config.toml"), "titles = false", "", 1))
	s := k.Serve()
	conversation := object{"title": " Sour\ndough ", "key": "one", "messages": []object{
		spoken("assistant", "Welcome."), spoken("user", "one", "2024-03-09T08:30:00Z"), spoken("user", "two", "2024-03-10T08:30:00Z"),
		spoken("assistant", "three"), spoken("assistant", "four", "2024-03-11T08:30:00Z"),
	}}
	undated := imported(s, object{"messages": []object{spoken("user", "today"), spoken("assistant", "yes")}})
	session := imported(s, conversation)
	equal(t, "the session of a retry", imported(s, conversation).ID, session.ID)
	equal(t, "the title", session.Title, "Sour dough")
	equal(t, "the turns", dialogue(s, session.ID), []string{" → Welcome.", "one → ", "two → three\n\nfour"})
	turn := last(s.Turns(session.ID))
	equal(t, "the source", turn.Input.Source, "import")
	var days []int
	for _, at := range []time.Time{session.CreatedAt, session.ActiveAt, turn.At, turn.EndedAt} {
		days = append(days, at.UTC().Day())
	}
	equal(t, "the days", days, []int{9, 10, 10, 11})
	equal(t, "the newest in the list", listedSessions(s, "")[0].ID, undated.ID)
	equal(t, "what Home calls finished", harness.Call[overview.Home](s, "GET /api/home", nil).Finished.Conversations.Count, 0)
	equal(t, "requests", len(fakes[services[0]].Requests()), 0)

	for _, service := range services[:4] {
		conversation["key"] = service.name()
		run := s.Post(imported(s, conversation).ID, object{"text": "five", "model": service.name()})
		ends(t, s.Await(run), journal.Completed, "re: five")
		contains(t, service.name(), fmt.Sprint(last(fakes[service].Requests()).Messages), "Welcome.", "one", "two", "three", "four")
	}
	equal(t, "what Home calls finished by now", harness.Call[overview.Home](s, "GET /api/home", nil).Finished.Conversations.Count, 4)
}

func TestAnImportSaysWhatIsWrongAndStoresNothing(t *testing.T) {
	t.Parallel()
	s := harness.Bare(t).Serve()
	many := make([]object, engine.MaxPast+1)
	for i := range many {
		many[i] = spoken([]string{"user", "assistant"}[i%2], fmt.Sprint("message ", i))
	}
	for _, bad := range []struct {
		messages []object
		status   int
		detail   string
	}{
		{[]object{}, http.StatusUnprocessableEntity, "no messages"},
		{[]object{many[0], spoken("system", "x")}, http.StatusUnprocessableEntity, "messages[1].role"},
		{[]object{many[0], spoken("user", " ")}, http.StatusUnprocessableEntity, "Message 2 is empty"},
		{[]object{spoken("user", "x", "yesterday")}, http.StatusUnprocessableEntity, "messages[0].at"},
		{[]object{spoken("user", "x", "2999-01-01T00:00:00Z")}, http.StatusUnprocessableEntity, "dated 2999-01-01"},
		{[]object{spoken("user", strings.Repeat("x", engine.MaxText+1))}, http.StatusRequestEntityTooLarge, "Message 1 is over"},
		{many, http.StatusRequestEntityTooLarge, "20000 messages"},
	} {
		refused(t, s.Do("POST /api/sessions/import", object{"messages": bad.messages}), bad.status, bad.detail)
	}
	refused(t, s.Do("POST /api/sessions/import", object{"messages": many[:1], "project_id": "none"}), http.StatusNotFound)
	equal(t, "sessions", len(listedSessions(s, "")), 0)

	start := time.Now()
	longest := imported(s, object{"messages": many[:engine.MaxPast]})
	t.Log(time.Since(start))
	equal(t, "the last turn", last(dialogue(s, longest.ID)), "message 19998 → message 19999")
}
