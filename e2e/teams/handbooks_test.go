//go:build linux

package teams

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/fakemodel"
	"keel/internal/team"
)

func (w *world) handbooks() team.Handbooks {
	w.Helper()
	return harness.Call[team.Handbooks](w.Server, w.its("GET /handbooks"), nil)
}

// guarantee: handbooks-are-live
func TestAHandbookAppliesToTheNextRequest(t *testing.T) {
	w := start(t, obedient, "")
	other := harness.Fake(t, fakemodel.Config{Script: func(r *fakemodel.Request) fakemodel.Reply { return fakemodel.Say("As other: " + r.System) }})
	w.keel.Configure(harness.Provider("other", other))
	w.keel.Write("SLOTS.md", "## Digger\n")
	w.holds(w.order("spawn_worker", object{"name": "north", "role": "flyer"}), "SLOTS.md has Digger")
	w.order("spawn_worker", object{"name": "north", "role": "digger"})
	north := w.worker("north").SessionID
	for i := range 5 {
		w.keel.Write("LEADER.md", fmt.Sprint("Lead in way ", i))
		w.keel.Write("SLOTS.md", fmt.Sprint("## Digger\nmodel: default\nDig in way ", i))
		w.holds(w.tell(w.leader, fmt.Sprint("lead ", i)).System, fmt.Sprint("Lead in way ", i), "Digger (your model)")
		request := w.tell(north, fmt.Sprint("dig ", i))
		w.holds(request.System, fmt.Sprint("Dig in way ", i))
		w.lacks(request.System, "Lead in way")
	}
	w.keel.Write("SLOTS.md", "## Digger\nmodel: other/m\nDig elsewhere")
	w.holds(w.Ask(north, "again").Answer, "As other:", "Dig elsewhere")
	w.lacks(w.tell(w.Session(), "plain").System, "in way", "team")

	w.keel.Write("SLOTS.md", "## Digger\n## digger\n")
	w.holds(w.tell(w.leader, "malformed").System, "SLOTS.md, line 2")
	w.holds(w.team().RolesProblem, "defined twice")
	w.holds(w.order("spawn_worker", object{"name": "south", "role": "Digger"}), "line 2")
	w.holds(w.order("message_worker", object{"worker": "north", "text": "dig"}), "nothing was sent", "line 2")
}

// guarantee: handbooks-are-live
func TestARefusalOfHandbooksIsRemembered(t *testing.T) {
	w := start(t, obedient, "")
	w.holds(w.tell(w.leader, "first").System, "has no LEADER.md")
	w.equal("the offer", w.handbooks().Offer, true)
	w.order("set_up_handbooks", object{"decline": true})
	w.restart()
	w.replace()
	w.lacks(w.tell(w.leader, "second").System, "has no LEADER.md")
	w.equal("the offer after a refusal", w.handbooks().Offer, false)

	w.Await(harness.Call[command.Outcome](w.Server, w.its("POST /handbooks/setup"), nil).RunID)
	w.holds(w.heard("Set up").LastUser(), `<skill name="team-handbooks">`, "Write `SLOTS.md`")
}

func TestABadOrStaleHandbookChangesNothing(t *testing.T) {
	w := start(t, obedient, "")
	const good = "# Roles\n\n## digger\n- **Model:** `fake/m`\n\nDig.\n```\n## not a role\n```\n"
	saved := harness.Call[team.Handbook](w.Server, w.its("PUT /handbooks/SLOTS.md"), object{"text": good, "revision": ""})
	for text, cause := range map[string]string{
		"## a\nmodel: m":                        "line 2: A model is written as",
		"## a\n\nmodel: nowhere/m":              "line 3",
		"## a\nmodel: default\nmodel: fake/m\n": "line 3: This role has a model",
		"model: fake/m\n## a":                   "line 1: This model belongs to no role",
		"## a\n##\n":                            "line 2: A role needs a name",
		"## a\n```\n## b":                       "line 2: This block",
		"# Roles\n\ndigger: digs":               "line 3: The file defines no role",
	} {
		w.answers(http.StatusUnprocessableEntity, w.its("PUT /handbooks/SLOTS.md"), object{"text": text, "revision": saved.Revision}, cause)
	}
	w.answers(http.StatusConflict, w.its("PUT /handbooks/SLOTS.md"), object{"text": "## b", "revision": ""}, "changed elsewhere")
	w.equal("the file", w.keel.Read("SLOTS.md"), good)

	want := []team.WorkerRole{{Name: "digger", Model: "fake/m", Instructions: "Dig.\n```\n## not a role\n```"}}
	w.equal("the roles", w.team().Roles, want)
	fromWindows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("## digger\r\nmodel: fake/m\r\nDig.\r\n```\r\n## not a role\r\n```")
	w.keel.Write("SLOTS.md", fromWindows)
	w.equal("the roles in UTF-16", w.team().Roles, want)

	outside := filepath.Join(w.keel.User, "private.md")
	w.keel.Write(outside, "Not for the model.")
	if err := os.Symlink(outside, filepath.Join(w.keel.Dir, "LEADER.md")); err != nil {
		t.Fatal(err)
	}
	w.lacks(w.tell(w.leader, "linked").System, "Not for the model.")
	w.answers(http.StatusConflict, w.its("PUT /handbooks/LEADER.md"), object{"text": "x", "revision": w.handbooks().Leader.Revision}, "is a link")
	if err := os.RemoveAll(w.keel.Dir); err != nil {
		t.Fatal(err)
	}
	if response := w.Do(w.its("PUT /handbooks/LEADER.md"), object{"text": "x", "revision": ""}); response.Status < http.StatusBadRequest || w.team().RolesProblem == "" {
		t.Errorf("with no directory: %+v", response)
	}
}
