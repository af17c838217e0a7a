//go:build linux

package e2e

import (
	"strings"
	"testing"

	"keel/e2e/harness"
)

func TestConfigSetSaysWhenItAddsAnAgent(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Run("agent", "add", "review")
	for id, want := range map[string]bool{"typo": true, "review": false, "keel": false} {
		if exit := k.Run("config", "set", "agents."+id+".thinking", "high"); exit.Code != 0 || strings.Contains(exit.Stderr, "keel agent remove "+id) != want {
			t.Errorf("%s: %+v", id, exit)
		}
	}
}

func TestUnsetIntoFullNamesARemedyThatWorks(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Configure("[permissions]\nmode = \"full\"\n[agents.review.permissions]\nmode = \"ask\"\n")
	unset := []string{"config", "unset", "agents.review.permissions.mode"}
	refusal := strings.Split(k.Run(unset...).Stderr, "`")
	if len(refusal) != 3 {
		t.Fatalf("the refusal names no command: %q", refusal)
	}
	for _, args := range [][]string{strings.Fields(refusal[1])[1:], unset} {
		if exit := k.Run(args...); exit.Code != 0 {
			t.Fatalf("%q: %+v", args, exit)
		}
	}
}
