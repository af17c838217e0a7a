package permission

import (
	"testing"

	"keel/internal/workspace"
)

// guarantee: physical-input-is-leased
func TestNoModeOrRuleStandsInForApprovingAWindow(t *testing.T) {
	view, operate, input := View.Of("w"), Operate.Of("w"), Input.Of("w")
	all := []Target{view, operate, input}
	outcome := func(p Policy, target Target) string {
		verdict, err := p.Judge(workspace.Workspace{}, []Target{target})
		switch {
		case err != nil:
			return "refused"
		case len(verdict.Needs) == 0:
			return "runs"
		case len(verdict.Grants) > 0:
			return "asks for a rule"
		}
		return "asks"
	}
	for mode, want := range map[Mode]struct{ fresh, held [3]string }{
		ReadOnly: {[3]string{"asks", "refused", "refused"}, [3]string{"runs", "refused", "refused"}},
		Ask:      {[3]string{"asks", "asks", "asks"}, [3]string{"runs", "asks", "asks"}},
		Auto:     {[3]string{"asks", "asks", "asks"}, [3]string{"runs", "runs", "asks"}},
		Full:     {[3]string{"asks", "asks", "asks"}, [3]string{"runs", "runs", "asks"}},
	} {
		for i, target := range all {
			if got := outcome(Policy{Mode: mode, Allow: all, Granted: all}, target); got != want.fresh[i] {
				t.Errorf("in %s mode with rules, %s %s", mode, target, got)
			}
			if got := outcome(Policy{Mode: mode, Held: all}, target); got != want.held[i] {
				t.Errorf("in %s mode after an approval, %s %s", mode, target, got)
			}
		}
	}
}
