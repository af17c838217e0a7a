package room

import (
	"slices"
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzOnlyThoseWhoAreNamedAreMentioned(f *testing.F) {
	f.Add("＠Ann Lee, mail a@bob.c or `@bob`. @大家", "Ann Lee")
	f.Fuzz(func(t *testing.T, text, name string) {
		fuzztest.OnlyText(t, text, name)
		among := []RoomMember{{Agent: "ann", Name: "A" + name}, {Agent: "bob", Name: "Bob"}}
		got := mentioned(text, among)
		names := append([]string{"bob"}, everybody...)
		if named := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(text), name) }); slices.Contains(got, "bob") && !named || len(got) > len(among) {
			t.Errorf("it mentions %q", got)
		}
		if got := mentioned("@bob "+text, among); len(got) == 0 || got[0] != "bob" {
			t.Errorf("after @bob it mentions %q", got)
		}
	})
}
