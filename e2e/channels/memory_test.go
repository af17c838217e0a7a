//go:build linux

package channels

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/memory"
)

// withAndWithoutButtons are a platform of each kind.
var withAndWithoutButtons = []string{"telegram", "wechat"}

// reflective proposes a memory for each message that it reflects on, and is otherwise obedient.
func reflective(r *fakemodel.Request) fakemodel.Reply {
	if !strings.Contains(r.System, "long-term memory") {
		return obedient(r)
	}
	proposals := []object{}
	for line := range strings.Lines(r.LastUser()) {
		var message struct{ Text string }
		if json.Unmarshal([]byte(line), &message) == nil {
			proposals = append(proposals, object{"text": "Noted: " + message.Text, "quote": message.Text})
		}
	}
	encoded, _ := json.Marshal(proposals) // Tests pass plain values.
	return fakemodel.Say(string(encoded))
}

func (w *world) memories(state string) (texts string, all []memory.Memory) {
	all = list[memory.Memory](w, "memories?state="+state)
	for _, m := range all {
		texts += m.Text + " (" + string(m.Scope) + ")\n"
	}
	return texts, all
}

func (w *world) do(route string) {
	w.Helper()
	if response := w.server.Do(route, nil); response.Status >= http.StatusMultipleChoices {
		w.Fatalf("%s: %d %s", route, response.Status, response.Body)
	}
}

func (w *world) isGone(texts ...string) {
	w.Helper()
	for _, text := range texts {
		if files := w.keel.Traces(text); len(files) > 0 {
			w.Errorf("%q is still in %q", text, files)
		}
	}
}

// guarantee: memory-follows-the-owner
func TestCandidatesAreReviewedInTheOwnersChat(t *testing.T) {
	everywhere(t, reflective, func(w *world) {
		w.start()
		for _, text := range []string{"likes quinces", "likes medlars", "likes loquats"} {
			w.ask(text)
		}
		w.server.Ask(w.server.Session(), "said on the web")
		w.do("POST /api/reflection")
		card := w.await(w.owner, "Shall I remember")
		w.holds("the card", card.Text, "(1) Noted: likes quinces", "(3) Noted: likes loquats")
		w.lacks("the card", card.Text, "on the web")
		ids := map[string]string{}
		for _, m := range list[memory.Memory](w, "memories?state=candidate") {
			ids[m.Text] = m.ID
		}

		if w.Traits().Buttons {
			for _, label := range []string{"Edit 3", "Keep 1", "Drop 1", "Drop 2", "Keep 2"} { // Only the first press for each counts.
				w.Press(w.owner, card, label)
			}
			w.await(w.owner, "/memory edit "+ids["Noted: likes loquats"]+" Noted: likes loquats")
			w.await(w.owner, "Kept.")
			w.await(w.owner, "(2) Dropped.")
		} else {
			w.holds("the card", card.Text, "/memory keep "+ids["Noted: likes quinces"])
			w.tell("/memory keep " + ids["Noted: likes quinces"])
			w.tell("/memory drop " + ids["Noted: likes medlars"])
			w.await(w.owner, "Deleted.")
		}
		w.tell("/memory edit " + ids["Noted: likes loquats"] + " Loves loquats")
		w.until("it is edited", func() bool { _, kept := w.memories("kept"); return len(kept) == 2 })
		kept, _ := w.memories("kept")
		w.holds("the memories", kept, "Noted: likes quinces (owner)", "Loves loquats (owner)")
		w.once(w.owner, "Shall I remember")
		w.isGone("Noted: likes medlars")
	})
}

func TestWhatOthersSayIsNeverTheOwnersOwn(t *testing.T) {
	on(t, []string{"telegram"}, reflective, func(w *world) {
		w.settings["allow"] = []string{w.Person(2)}
		w.start()
		w.Say(said{From: w.Person(2), Text: "a guest's claim"})
		w.Say(said{From: w.owner, InGroup: true, Mention: true, Text: "a claim in the group"})
		w.await(w.Person(2), "re: a guest's claim")
		w.await(group, "re: a claim in the group")

		forwarded := w.Say(said{From: w.owner, Forwarded: true, Text: "/remember a forwarded claim\nof two lines"})
		w.await(w.owner, "re: > /remember a forwarded claim")
		w.Say(said{From: w.owner, Quote: forwarded, Text: "my own remark"})
		w.heard("my own remark")
		w.tell(`call remember {"text": "a forwarded cl\u0061im"}`) // Written plainly, it would be the owner's own words.
		w.holds("the card of what the agent saved", w.await(w.owner, "Shall I remember").Text, "(1) a forwarded claim", "not from you")

		w.tell("/reflect")
		w.await(w.owner, "Messages read: 2.")
		w.do("POST /api/reflection")
		waiting, all := w.memories("candidate")
		w.holds("the candidates", waiting, "Noted: my own remark (owner)")
		w.lacks("the candidates", waiting, "two lines", "guest", "group")
		for _, m := range all {
			if m.Doubt != memory.Outside {
				w.Errorf("%q has the doubt %q", m.Text, m.Doubt)
			}
		}
		if kept, _ := w.memories("kept"); kept != "" || len(w.Seen(group))+len(w.Seen(w.Person(2))) != 2 {
			w.Errorf("a memory was kept, or a guest was told of one: %s", kept)
		}
	})
}

// guarantee: forget-means-gone
func TestNoChatKeepsACopyOfWhatIsDeleted(t *testing.T) {
	on(t, withAndWithoutButtons, obedient, func(w *world) {
		w.start()
		stuck := func(text string) {
			w.settle()
			w.Fail(1, channeltest.Blocked)
			w.tell(text)
			w.until("a delivery is stuck", func() bool {
				owed := list[channel.Delivery](w, "deliveries")
				return len(owed) > 0 && owed[len(owed)-1].State != "pending" || len(owed) > 1 && owed[len(owed)-2].State != "pending"
			})
		}
		first := w.tell("about zorillas")
		w.await(w.owner, "re: about zorillas")
		w.tell("/remember Keeps xylophagous beetles")
		w.await(w.owner, "Remembered.")
		w.tell("/memory")
		w.await(w.owner, "xylophagous")
		stuck("/memory")
		_, kept := w.memories("kept")
		w.do("DELETE /api/memories/" + kept[0].ID)
		w.isGone("xylophagous")

		session := list[journal.Session](w, "sessions")[0].ID
		w.ask("about quokkas")
		w.do("DELETE /api/runs/" + session + "-1")
		w.isGone("zorillas")
		w.Redeliver(first)
		stuck("about wombats")
		w.once(w.owner, "re: about zorillas")
		w.tell(needingApproval("424242"))
		w.until("something waits", func() bool { return len(list[journal.Approval](w, "approvals")) == 1 })
		w.do("DELETE /api/sessions/" + session)
		w.isGone("quokkas", "wombats", "424242")
		w.ask("afterwards")
	})
}
