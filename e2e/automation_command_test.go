//go:build linux

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/automation"
	"keel/internal/command"
)

func TestAutomationsBySlashCommand(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, echo)
	route := "POST /api/sessions/" + session + "/commands"
	obey := func(line string) string { return harness.Call[command.Outcome](s, route, object{"line": line}).Text }
	contains(t, "the empty list", obey("/automations"), "No automation is due")

	recipe := object{"name": "Water plants", "cron": "0 9 * * *", "text": "They are dry.", "to": "session:" + session}
	first := harness.Call[automation.Automation](s, "POST /api/automations", recipe)
	contains(t, "the list", obey("／自动化"), "Water plants — Every day at 09:00 · next to")
	equal(t, "the pause", obey("/automations pause  water PLANTS"), "Water plants — Every day at 09:00 · paused")
	contains(t, "the resumption", obey("/自动化 恢复 "+first.ID), "· next to")
	contains(t, "the run", obey("/automations run Water plants"), "has started")
	harness.Eventually(t, "the text has come", func() bool {
		turns := s.Turns(session)
		return len(turns) == 1 && turns[0].Answer == "They are dry."
	})

	second := harness.Call[automation.Automation](s, "POST /api/automations", recipe)
	refused(t, s.Do(route, object{"line": "/automations remove Water plants"}), http.StatusUnprocessableEntity, first.ID, second.ID)
	refused(t, s.Do(route, object{"line": "/automations remove Water"}), http.StatusNotFound, "No automation has")
	refused(t, s.Do(route, object{"line": "/automations remove"}), http.StatusUnprocessableEntity, "Write it as")
	contains(t, "the removal", obey("/automations remove "+first.ID), "is removed")
	equal(t, "those left", strings.Count(obey("/automations"), "Water plants"), 1)
}
