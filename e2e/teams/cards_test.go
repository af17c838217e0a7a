//go:build linux

package teams

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/live"
	"keel/internal/project"
)

// guarantee: card-numbers-are-forever
func TestCardNumbersAreGlobalAndNeverReused(t *testing.T) {
	w := start(t, obedient, "")
	other := harness.Call[project.Project](w.Server, "POST /api/projects", object{"path": t.TempDir()}).ID
	add := func(project string) int {
		return w.card("POST /api/projects/"+project+"/cards", object{"title": "work"}).Number
	}
	numbers := []int{add(w.project), add(other), add(w.project)}
	w.holds(w.order("read_card", object{"card": 2}), "no card #2")
	w.answers(http.StatusNoContent, "DELETE /api/cards/3", nil)
	w.answers(http.StatusNoContent, "DELETE /api/projects/"+other, nil)
	w.answers(http.StatusNoContent, "DELETE /api/projects/"+w.project, nil)
	w.restart()
	w.register()
	w.equal("the numbers", append(numbers, add(w.project)), []int{1, 2, 3, 4})
	w.equal("the board that came back", w.board(""), []string{"#1 work active", "#4 work active"})
}

// guarantee: card-numbers-are-forever
func TestEditsThatMeetConflictOpenly(t *testing.T) {
	w := start(t, obedient, "")
	w.card(w.its("POST /cards"), object{"title": "first"})
	var editors sync.WaitGroup
	won := make(chan string, 8)
	for i := range cap(won) {
		editors.Go(func() {
			title := fmt.Sprint("by ", i)
			if response := w.Do("PATCH /api/cards/1", object{"revision": 1, "title": title}); response.Status == http.StatusOK {
				won <- title
			} else if response.Status != http.StatusConflict || !strings.Contains(response.Body, "its revision is 2") {
				t.Errorf("%+v", response)
			}
		})
	}
	editors.Wait()
	w.equal("how many won", len(won), 1)
	w.holds(w.order("update_card", object{"card": 1, "revision": 1, "title": "by the leader"}), "has been changed")
	w.holds(w.order("update_card", object{"card": 1, "title": "by the leader"}), "give the revision")
	w.equal("the title", w.card("GET /api/cards/1", nil).Title, <-won)
	w.holds(w.order("update_card", object{"card": "@#1", "revision": 2, "spec": "More."}), "revision 3")
}

// guarantee: card-numbers-are-forever
func TestAToolsChangeReachesAnOpenPage(t *testing.T) {
	release := make(chan struct{})
	w := start(t, func(r *fakemodel.Request) fakemodel.Reply {
		if r.Step() > 0 {
			return fakemodel.Reply{Hold: make(chan struct{})} // So that only the card can be the news.
		}
		return holding("call", release)(r)
	}, "")
	w.Send(w.leader, calling("create_card", object{"title": "live"}))
	w.heard("call")
	response, err := (&http.Client{Timeout: harness.Patience}).Do(w.Request("GET /api/events", nil))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var first int64
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		var frame live.Frame
		if json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &frame) != nil || frame.Versions == nil {
			continue
		}
		if first == 0 {
			first = frame.Versions.Teams
			close(release)
		} else if frame.Versions.Teams > first && len(w.board("")) == 1 {
			return
		}
	}
	t.Error("the stream never told of the card")
}

func TestTheBoardKeepsOrderPinsLinksAndSlots(t *testing.T) {
	w := start(t, obedient, "")
	for _, title := range []string{"a", "b", "c", "d"} {
		w.card(w.its("POST /cards"), object{"title": title})
	}
	w.order("spawn_worker", object{"name": "north"})
	w.card("POST /api/cards/3/move", object{"before": 2})
	w.card("PUT /api/cards/4/pin", object{"pinned": true})
	w.equal("the slot's role", w.card("POST /api/cards/1/slots", object{"worker": "north", "role": "digger"}).Slots[0].Role, "digger")
	w.equal("the slots of a closed card", len(w.card("POST /api/cards/1/move", object{"status": "done"}).Slots), 0)
	w.equal("the board", w.board(""), []string{"#4 d active", "#3 c active", "#2 b active", "#1 a done"})
	w.equal("a second page", w.board("?status=active&limit=2&cursor=2"), []string{"#2 b active"})

	before := w.Do(w.its("GET /cards"), nil).Body
	for _, address := range []string{"javascript:alert(1)", "file:///etc/passwd", "example.com", "https://", "https://example.com/a b"} {
		w.answers(http.StatusUnprocessableEntity, "POST /api/cards/2/links", object{"url": address}, "http://")
	}
	w.answers(http.StatusUnprocessableEntity, w.its("POST /cards"), object{"title": " \n"}, "needs a title")
	w.answers(http.StatusUnprocessableEntity, "PATCH /api/cards/2", object{"revision": 1, "title": "", "status": "done"}, "needs a title")
	w.answers(http.StatusConflict, "POST /api/cards/2/move", object{"before": 1}, "not in that column")
	w.answers(http.StatusConflict, "POST /api/cards/1/slots", object{"worker": "north"}, "is closed")
	w.answers(http.StatusNotFound, "GET /api/cards/99", nil, "no card #99")
	w.answers(http.StatusNotFound, "GET /api/projects/none/cards", nil, "no project")
	w.equal("the board after those", w.Do(w.its("GET /cards"), nil).Body, before)
}

func TestCardFactsRideOnTheInput(t *testing.T) {
	w := start(t, obedient, "")
	w.card(w.its("POST /cards"), object{"title": "Parser", "spec": "Accept tabs."})
	w.holds(w.tell(w.Session(), "How are @#1 and @#7?").LastUser(), "Card #1 (active, revision 1): Parser", "> Accept tabs.", "no card #7")
	w.order("spawn_worker", object{"name": "north", "card": 1, "task": "begin"})
	first := w.heard("begin")
	w.card("PATCH /api/cards/1", object{"revision": 1, "spec": "Accept spaces."})
	second := w.tell(w.worker("north").SessionID, "go on")
	w.holds(first.LastUser(), "from your leader", "Accept tabs.")
	w.holds(second.LastUser(), "Accept spaces.")
	w.equal("the system prompt", second.System, first.System)
}

func TestTheCommandLineKeepsTheBoard(t *testing.T) {
	w := start(t, obedient, "")
	w.order("spawn_worker", object{"name": "north", "task": "hang"})
	for _, step := range [][2]string{
		{"card add Write the parser --spec Soon.", "1"},
		{"card assign #1 north digger", "north (digger)  running"},
		{"card link 1 https://example.com/7 Review", "Review https://example.com/7"},
		{"card pin 1", "pinned"},
		{"card edit 1 --title Edited", "#1 Edited\nactive, pinned, revision 2"},
		{"card list --status active", "Edited  north (running)"},
		{"team show", "north (digger) #1"},
		{"team list", "workers: 1"},
		{"team stop north", ""},
		{"card move 1 done", "done, pinned, revision 3"},
		{"team dismiss north", ""},
		{"team replace", ""},
		{"team show", "no workers"},
		{"card delete 1", ""},
	} {
		if exit := w.keel.Run(strings.Fields(step[0])...); exit.Code != 0 || !strings.Contains(exit.Stdout, step[1]) {
			t.Errorf("keel %s gave %+v; want %q", step[0], exit, step[1])
		}
	}
	if exit := w.keel.Run("card", "show", "one"); exit.Code != 2 || !strings.Contains(exit.Stderr, "not a card's number") {
		t.Errorf("%+v", exit)
	}
}

func TestABriefListHasNoSpecs(t *testing.T) {
	w := start(t, obedient, "")
	w.card(w.its("POST /cards"), object{"title": "own", "spec": "Mind the gap."})
	w.holds(w.Do(w.its("GET /cards"), nil).Body, "Mind the gap.")
	w.lacks(w.Do(w.its("GET /cards?brief=true"), nil).Body, "Mind the gap.")
	w.equal("the board", w.board("?brief=true"), []string{"#1 own active"})
}

func TestACardIsEditedFromAPipeAndNeverWaitsForAnEditor(t *testing.T) {
	w := start(t, obedient, "")
	w.keel.Env = append(w.keel.Env, "EDITOR=false")
	w.card(w.its("POST /cards"), object{"title": "own"})
	w.holds(w.keel.Run("card", "edit", "1").Stderr, "Nothing was piped in")
	edit := w.keel.Command("card", "edit", "1")
	edit.Stdin = strings.NewReader("Edited\r\n\r\nBy hand.\r\n")
	if out, err := edit.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	c := w.card("GET /api/cards/1", nil)
	w.equal("the card", []string{c.Title, c.Spec}, []string{"Edited", "By hand."})
}
