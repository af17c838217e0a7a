//go:build unix

package permission

import (
	"slices"
	"testing"

	"keel/internal/store/storetest"
)

func TestTheRulesListedForAGuestAreThoseThatBindIt(t *testing.T) {
	db := storetest.Open(t)
	defer db.Close()
	book := Book{DB: db, Configured: func(string) (allow, deny []Target) { return []Target{"net:owner.a"}, []Target{"net:denied.a"} }}
	for _, rule := range []Rule{
		{Effect: Allow, Target: "net:owner.b", Level: Global},
		{Effect: Deny, Target: "net:denied.b", Level: Global},
		{Effect: Allow, Target: "net:guest.a", Level: Session, Owner: "s"},
	} {
		if _, err := book.Add(rule); err != nil {
			t.Fatal(err)
		}
	}
	page, err := book.List(t.Context(), Scope{Agent: DefaultAgent, Session: "s", Guest: true}, "", 10)
	var listed []Target
	for _, rule := range page.Items {
		listed = append(listed, rule.Target)
	}
	if slices.Sort(listed); err != nil || !slices.Equal(listed, []Target{"net:denied.a", "net:denied.b", "net:guest.a"}) {
		t.Errorf("they are %q: %v", listed, err)
	}
}
