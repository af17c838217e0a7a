//go:build linux

package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"keel/internal/automation"
)

// automations has a text and an agent fire each second or two for a while, and then pauses them.
type automations struct{ *soak }

func (a automations) round(n int, random *rand.Rand) {
	to := "session:" + a.open(fmt.Sprint("t", n))
	insist[object](a.soak, "POST /api/automations", object{"name": "Text", "every": "1s", "text": "Tock.", "to": to})
	insist[object](a.soak, "POST /api/automations", object{"name": "Agent", "every": "2s", "prompt": "tick", "dir": a.keel.Dir})
	a.pause(random, 20*time.Second)
	// A request that was repeated has made two, so the list says which there are.
	for _, each := range insist[struct{ Items []automation.Automation }](a.soak, "GET /api/automations?limit=20", nil).Items {
		insist[object](a.soak, "POST /api/automations/"+each.ID+"/pause", nil)
	}
}

// check wants one record for each slot, and one text or one turn for each that was completed.
func (a automations) check() {
	texts, counts := map[string]int{}, map[automation.Status]int{}
	for _, each := range list[automation.Automation](a.soak, "automations") {
		var all []automation.Execution
		a.until("the executions have ended", func() bool {
			all = list[automation.Execution](a.soak, "automations/"+each.ID+"/executions")
			return !slices.ContainsFunc(all, func(x automation.Execution) bool { return x.Status.Open() })
		})
		every, _ := time.ParseDuration(each.Every) // It is one of those above.
		for i, x := range all {
			a.equal("the slot of "+x.ID, all[0].Slot.Sub(x.Slot), time.Duration(i)*every)
			switch counts[x.Status]++; {
			case x.Status == automation.Missed || x.Status == automation.Skipped:
			case x.Status != automation.Completed:
				a.Errorf("%s is %s: %s", x.ID, x.Status, x.Reason)
			case each.Text != "":
				texts[strings.TrimPrefix(string(each.To), "session:")]++
			default:
				a.include(x.SessionID)
				a.equal("the turns of "+x.ID, len(a.turns(x.SessionID)), 1)
			}
		}
	}
	for session, n := range texts {
		a.equal("the texts in "+session, len(a.turns(session)), n)
	}
	a.equal("some slots were completed", counts[automation.Completed] > 0, true)
	a.Logf("slots: %v", counts)
}
