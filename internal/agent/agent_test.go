package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keel/internal/config"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/permission"
)

func rosterOf(t *testing.T, text string) *Roster {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "config.toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := config.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &Roster{Config: settings, Home: home.Dir(dir)}
}

func TestOnlyConversationsArePrimedUnlessAsked(t *testing.T) {
	r := rosterOf(t, `primer = {sections = [{name = "a", text = "Primed."}], history = [{user = "u", assistant = "a"}]}
agents.all.primer.include_subagents = true`)
	for session, want := range map[journal.Created]bool{
		{Agent: "keel", Purpose: journal.Conversation}: true,
		{Agent: "keel", Purpose: "subagent"}:           false,
		{Agent: "all", Purpose: "subagent"}:            true,
	} {
		session.Dir = r.Home.DefaultWorkspace()
		brief, err := r.Brief(t.Context(), session)
		if err != nil || strings.Contains(brief.System(), "Primed.") != want || len(brief.Examples) > 0 != want {
			t.Errorf("%+v: got %+v, %v", session, brief, err)
		}
	}
}

func TestAJobThatOutlivesItsAgentReachesNoHost(t *testing.T) {
	r := rosterOf(t, `permissions.allow_hosts = ["example.test"]`)
	for agent, want := range map[string]bool{"keel": true, "gone": false} {
		policy := permission.Policy{Mode: permission.Full}
		policy.Allow, policy.Deny = r.Rules(agent)
		if err := policy.Reach("example.test", 443); err == nil != want {
			t.Errorf("%s: got %v", agent, err)
		}
	}
}
