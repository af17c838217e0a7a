//go:build linux

package channels

import (
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/project"
)

// guarantee: leader-can-control
func TestAChatTalksToALeader(t *testing.T) {
	release := make(chan struct{})
	on(t, []string{"telegram"}, func(r *fakemodel.Request) fakemodel.Reply {
		if _, report, is := strings.Cut(r.LastUser(), "]\n> "); is && strings.HasPrefix(r.LastUser(), "[Keel: Report") {
			return fakemodel.Say("The report says " + strings.SplitN(report, "\n", 2)[0])
		}
		reply := obedient(r)
		if strings.HasPrefix(words(r), "call bash") {
			reply.Hold = release
		}
		return reply
	}, func(w *world) {
		w.settings["allow"] = []string{w.Person(2)}
		w.start()
		p := harness.Call[project.Project](w.server, "POST /api/projects", object{"path": w.keel.Dir, "name": "Garden"})
		w.Say(said{From: w.Person(2), Text: "/project garden"})
		w.await(w.Person(2), "only in the owner's own chat")
		w.ask("before the leader")
		w.tell("/project")
		w.await(w.owner, "Garden (idle)")

		// The work begins elsewhere, before the chat comes to the leader.
		w.server.Ask(p.LeaderID, calling("spawn_worker", object{"name": "north", "task": needingApproval("41")}))
		w.tell("/project garden")
		w.await(w.owner, "the leader of Garden")
		w.restart()
		close(release)
		wait, message := w.card()
		w.holds("the approval", message.Text, "From the worker north")
		w.restart()
		w.tell(wait.Code + " 1")
		w.await(w.owner, "The report says bash gave: 42")

		harness.Call[object](w.server, "POST /api/projects/"+p.ID+"/leader", nil)
		w.holds("the successor's prompt", w.ask("after the change").System, "You lead")
		w.tell(calling("message_worker", object{"worker": "north", "text": calling("ask_user", object{"question": "Which bed?"})}))
		wait, message = w.card()
		w.holds("the question", message.Text, "From the worker north", "Reply with the code")
		w.tell(wait.Code + " the east one")
		w.await(w.owner, "The report says ask_user gave: The user answered: the east one")
		w.tell("/workers")
		w.await(w.owner, "north  ")

		w.tell("/project back")
		w.holds("the earlier session", string(w.ask("back again").Body), "before the leader")
		w.once(w.owner, "The report says bash")
	})
}

func TestAChatHearsOfASilentWorker(t *testing.T) {
	on(t, []string{"telegram"}, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case words(r) == "hang":
			return fakemodel.Reply{Hold: make(chan struct{})}
		case strings.HasPrefix(r.LastUser(), "[Keel: Report"):
			return fakemodel.Say("I will look into it.")
		}
		return obedient(r)
	}, func(w *world) {
		w.start()
		if exit := w.keel.Run("config", "set", "team.silent_minutes", "0.01"); exit.Code != 0 {
			w.Fatalf("%+v", exit)
		}
		w.keel.Run("project", "add")
		w.tell("/project work")
		w.tell(calling("spawn_worker", object{"name": "north", "task": "hang"}))
		w.await(w.owner, "I will look into it.")
		w.once(w.owner, "The worker north has shown no sign of life")
	})
}

// guarantee: leader-can-control
func TestAChatThatComesLateIsAskedWhatWaits(t *testing.T) {
	on(t, []string{"telegram"}, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.LastUser(), "[Keel: Report") {
			return fakemodel.Say("It has reported.")
		}
		return obedient(r)
	}, func(w *world) {
		w.start()
		p := harness.Call[project.Project](w.server, "POST /api/projects", object{"path": w.keel.Dir})
		w.server.Ask(p.LeaderID, calling("spawn_worker", object{"name": "north", "task": needingApproval("41")}))
		harness.Eventually(w.T, "the worker waits", func() bool { return strings.Contains(w.server.Do("GET /api/approvals", nil).Body, "bash") })
		w.tell("/project work")
		wait, message := w.card()
		w.holds("the approval", message.Text, "From the worker north")
		w.tell(wait.Code + " 1")
		w.await(w.owner, "It has reported.")
	})
}
