//go:build linux

package apps_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

// direct has the model call a built-in app's tool, and returns what it was told.
func (w *world) direct(session, app, tool, arguments string) string {
	w.Helper()
	run := w.api.Ask(session, fmt.Sprintf("@%s\ncall app__%s__%s %s", app, app, tool, arguments))
	return run.Answer + run.Error
}

func TestTodoKeepsTasksForTheAgent(t *testing.T) {
	w := start(t)
	session := w.api.Session()
	todo := func(tool, arguments string) string { return w.direct(session, "todo", tool, arguments) }

	w.holds(todo("add", `{"text": "Renew the passport", "due": "2030-05-01"}`), `"id":1`)
	w.holds(todo("add", `{"text": "买牛奶 100%"}`), `"id":2`)
	w.holds(todo("add", `{"text": "Never", "due": "2030-02-30"}`), "is not a day")
	w.holds(todo("list", `{}`), `"due":"2030-05-01","state":"open"},{"id":2`, `"total":2`)
	w.holds(todo("list", `{"containing": "%"}`), "牛奶", `"total":1`)
	w.holds(todo("list", `{"containing": "PASSPORT renew"}`), `"total":1`)
	w.equal("the badge", w.app("todo").Badge, "2")

	w.holds(todo("edit", `{"id": 1, "due": ""}`), `"text":"Renew the passport","due":null`)
	w.holds(todo("complete", `{"id": 1}`), `"state":"done"`)
	w.holds(todo("remove", `{"id": 2}`), `"state":"removed"`)
	w.equal("the badge with nothing open", w.app("todo").Badge, "")
	w.holds(todo("remove", `{"id": 2, "undo": true}`), "牛奶", `"state":"open"`)
	w.holds(todo("complete", `{"id": 9}`), "There is no task 9")
}

func TestNotesAreFoundAndLoseNoEdit(t *testing.T) {
	w := start(t)
	session := w.api.Session()
	notes := func(tool, arguments string) string { return w.direct(session, "notes", tool, arguments) }

	w.holds(notes("add", `{"text": "\ufeff下周的预算会议\r\nCafé \"menu\" 50%"}`), `"title":"下周的预算会议"`)
	notes("add", `{"title": "Packing", "text": "passport"}`)
	for query, total := range map[string]int{"": 2, "预算": 1, "预算会议 CAFÉ": 1, `\"menu`: 1, "%": 1, "_": 0, "预算 passport": 0, "pack OR": 1, "x*(": 0} {
		w.holds(query+w.call("notes", "search", `{"query": "`+query+`"}`), fmt.Sprintf(`"total":%d`, total))
	}
	w.holds(w.call("notes", "search", `{"offset": 1}`), "预算", `"total":2`)
	w.holds(notes("read", `{"id": 1}`), `"text":"下周的预算会议\nCafé`)
	w.holds(notes("update", `{"id": 2, "old": "s", "new": "z"}`), "2 times")

	// The page saves an edit of what it loaded before the agent's change.
	save := func(base, edit string) string {
		body := object{"base": object{"title": "Packing", "text": base}, "edit": object{"title": "Packing", "text": edit}}
		return decode[struct{ Text string }](w, w.do(200, "PUT /api/apps/notes/http/notes/2", body)).Text
	}
	notes("append", `{"id": 2, "text": "red hat 😀"}`)
	w.equal("edits of different places", save("passport", "passport, visa"), "passport, visa\nred hat 😀")
	notes("update", `{"id": 2, "old": "hat 😀", "new": "cap 😁"}`)
	w.equal("edits of one place", save("passport, visa\nred hat 😀", "passport, visa\nred hood 😎"), "passport, visa\nred hood 😎\nred cap 😁")

	notes("remove", `{"id": 2}`)
	w.holds(notes("search", `{"query": "hood"}`), `"total":0`)
	notes("remove", `{"id": 2, "undo": true}`)
	w.holds(notes("search", `{"query": "hood"}`), `"total":1`)
}

func TestAHugeNoteIsFoundAndMergedPastItsIndexedStart(t *testing.T) {
	w := start(t)
	text := "Opening\n" + strings.Repeat("一行字，没有别的。\n", 45_000) + "closing 预算会议"
	w.do(200, "POST /api/apps/notes/http/notes", object{"text": text})
	w.call("notes", "append", `{"id": 1, "text": "postscript"}`)
	body := object{"base": object{"title": "", "text": text}, "edit": object{"title": "", "text": "Grand " + text}}
	saved := decode[struct{ Text string }](w, w.do(200, "PUT /api/apps/notes/http/notes/1", body)).Text
	w.equal("both edits are kept", saved == "Grand "+text+"\npostscript", true)

	for query, total := range map[string]int{"grand CLOSING": 1, "预算会议": 1, "预算": 1, "postscript": 1, "clos_ng": 0} {
		w.holds(query+w.call("notes", "search", `{"query": "`+query+`"}`), fmt.Sprintf(`"total":%d`, total))
	}
	w.do(413, "POST /api/apps/notes/http/notes", object{"text": text + text})
}

const meetings = "/api/apps/meetings/http/meetings"

// ear adds a transcription engine, which hears what follows the header of a recording.
func (w *world) ear(hear func(ctx context.Context, words string) fakemodel.Product) *fakemodel.Server {
	ear := harness.Fake(w.T, fakemodel.Config{Studio: func(ctx context.Context, order fakemodel.Order) fakemodel.Product {
		return hear(ctx, string(order.Files[0][len(fakemodel.Recording("opus")):]))
	}})
	w.keel.Configure("[routes]\ntranscription = \"ear/m\"\n" + harness.Provider("ear", ear))
	return ear
}

func (w *world) speak(index int, words string) {
	w.Helper()
	route := fmt.Sprintf("POST %s/1/takes/1700000000000?index=%d&start=%d", meetings, index, 30*index)
	w.do(204, route, append(fakemodel.Recording("opus"), words...))
}

func (w *world) awaitMeeting(text string) (meeting string) {
	w.Helper()
	harness.Eventually(w.T, "the meeting has "+text, func() bool {
		meeting = w.do(200, "GET "+meetings+"/1", nil)
		return strings.Contains(meeting, text)
	})
	return meeting
}

func TestAMeetingSurvivesKillsAndGetsItsMinutes(t *testing.T) {
	var hearing, writing atomic.Bool
	w := newWorld(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch asked := r.LastUser(); {
		case !strings.Contains(asked, "<transcript>"):
			return obedient(r)
		case !strings.Contains(asked, "<minutes_so_far>\nFirst half."):
			return fakemodel.Say("First half.")
		case !writing.Load():
			return fakemodel.Reply{Hold: make(chan struct{})}
		}
		return fakemodel.Say("# Launch\n\n## Decisions\n- Ship on Friday.")
	})
	ear := w.ear(func(ctx context.Context, words string) fakemodel.Product {
		if !hearing.Load() {
			<-ctx.Done()
		}
		return fakemodel.Product{Text: words}
	})
	w.api = w.keel.Serve()

	w.do(200, "POST "+meetings, nil)
	w.speak(1, "We ship on Friday.")
	w.speak(0, strings.Repeat("Is it ready? Not yet. ", 1000))
	w.speak(1, "We ship on Friday.")
	w.do(204, "POST "+meetings+"/1/finish", nil)
	harness.Eventually(t, "a segment is being transcribed", func() bool { return len(ear.Orders()) == 1 })
	w.api.Kill()
	hearing.Store(true)
	w.api = w.keel.Serve()

	w.keel.AwaitRequests(2)
	w.api.Kill()
	writing.Store(true)
	w.api = w.keel.Serve()
	w.awaitMeeting(`"status":"done"`)

	requests := w.keel.Model.Requests()
	w.equal("transcriptions, with the one that was cut off", len(ear.Orders()), 3)
	w.equal("parts written, with the one that was cut off", len(requests), 3)
	w.holds(requests[2].LastUser(), "Not yet.\nWe ship on Friday.\n</transcript>")
	w.do(404, "GET /api/apps/meetings/http/segments/1", nil)

	session := w.api.Session()
	w.holds(w.direct(session, "meetings", "list", `{"containing": "ready? LAUNCH friday"}`), `"title":"Launch"`)
	w.holds(w.direct(session, "meetings", "list", `{"containing": "launch monday"}`), `"total":0`)
	w.holds(w.call("meetings", "list", `{"offset": 1}`), `"meetings":[],"total":1`)
	w.holds(w.direct(session, "meetings", "read", `{"id": 1}`), `"minutes":"## Decisions\n- Ship on Friday."`, `"next_offset":10000`)
}

func TestAMeetingKeepsAudioThatIsNotTranscribed(t *testing.T) {
	w := newWorld(t, func(*fakemodel.Request) fakemodel.Reply { return fakemodel.Say("The minutes.") })
	w.api = w.keel.Serve()
	w.do(200, "POST "+meetings, nil)
	w.speak(0, "garbled")
	w.speak(1, "Hello.")
	w.do(204, "POST "+meetings+"/1/finish", nil)
	w.holds(decode[struct{ Error string }](w, w.awaitMeeting(`"status":"failed"`)).Error, "transcription")

	w.api.Stop()
	w.ear(func(_ context.Context, words string) fakemodel.Product {
		if words == "garbled" {
			return fakemodel.Product{Fail: fakemodel.ServerError}
		}
		return fakemodel.Product{Text: words}
	})
	w.api = w.keel.Serve()
	harness.Eventually(t, "the good segment is heard, and the bad one fails", func() bool {
		meeting := w.do(200, "GET "+meetings+"/1", nil)
		failed := strings.Contains(meeting, `"status":"failed"`)
		if failed && !strings.Contains(meeting, "Hello.") {
			w.do(204, "POST "+meetings+"/1/retry", nil)
			return false
		}
		return failed
	})
	w.do(204, "POST "+meetings+"/1/retry?skip=true", nil)
	w.awaitMeeting(`"minutes":"The minutes."`)
	w.holds(w.keel.Model.Requests()[0].LastUser(), "[not transcribed]\nHello.")
	w.holds(w.do(200, "GET /api/apps/meetings/http/segments/1", nil), "garbled")
}
