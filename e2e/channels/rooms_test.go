//go:build linux

package channels

import (
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/project"
	"keel/internal/room"
)

func TestAChatUsesAProjectsShortcutsAndItsRoom(t *testing.T) {
	on(t, []string{"telegram"}, func(r *fakemodel.Request) fakemodel.Reply {
		if _, rest, member := strings.Cut(r.System, "# This room\nYou are \""); member {
			return fakemodel.Say(strings.Split(rest, `"`)[0] + " agrees")
		}
		return obedient(r)
	}, func(w *world) {
		w.start()
		p := harness.Call[project.Project](w.server, "POST /api/projects", object{"path": w.keel.Dir})
		harness.Call[object](w.server, "PUT /api/projects/"+p.ID+"/shortcuts/water", object{"prompt": "Water the {{bed}} bed."})
		w.tell("/cwd " + p.Path)
		w.await(w.owner, "This is a new session")
		w.tell("/help")
		w.await(w.owner, "/water BED")
		w.tell("/water east")
		w.await(w.owner, "/water east")
		w.holds("the request", string(w.ask("thanks").Body), "Water the east bed.")

		harness.Call[object](w.server, "POST /api/agents", object{"id": "critic"})
		made := harness.Call[room.Room](w.server, "POST /api/rooms", object{"members": []string{"keel", "critic"}, "project_id": p.ID})
		w.tell("/resume " + made.ID)
		w.await(w.owner, made.ID)
		w.tell("@all is it dry?")
		w.holds("the answers", w.await(w.owner, "critic agrees").Text, "keel agrees")
		w.once(w.owner, "critic agrees")

		answerTo := func(message said) seen {
			before := len(w.showing(w.owner, " agrees"))
			w.Say(message)
			w.until("an answer", func() bool { return len(w.showing(w.owner, " agrees")) > before })
			w.settle() // A chat shows a message before Keel has heard its id.
			return w.showing(w.owner, " agrees")[before]
		}
		answer := answerTo(said{From: w.owner, Text: "@critic and now?"})
		w.holds("the answer to a reply", answerTo(said{From: w.owner, Text: "why?", Quote: answer.ID}).Text, "critic agrees")
		w.holds("that to one with a mention", answerTo(said{From: w.owner, Text: "@keel true?", Quote: answer.ID}).Text, "keel agrees")
	})
}
