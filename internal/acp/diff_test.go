package acp

import (
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

func TestHunksOfADiff(t *testing.T) {
	gap := strings.Repeat("same\n", 10)
	unified := udiff.Unified("a b", "a b", "-- x\n"+gap+"old", "++ x\n"+gap+"new\n") + udiff.Unified("/dev/null", "made", "", "one\n\n") + udiff.Unified("emptied", "emptied", "gone\n", "")
	want := []hunk{
		{path: "a b", line: 1, before: "-- x\n" + gap[:15], after: "++ x\n" + gap[:15]},
		{path: "a b", line: 12, before: gap[:15] + "old", after: gap[:15] + "new\n"},
		{path: "made", created: true, line: 1, after: "one\n\n"},
		{path: "emptied", before: "gone\n"},
	}
	if got, whole := hunksOf(unified); !whole || !slices.Equal(got, want) {
		t.Errorf("got %+v, %t of\n%s", got, whole, unified)
	}
	for _, cut := range []string{unified[:40], strings.Replace(unified, " same\n", "\n[cut]\n", 1)} {
		if _, whole := hunksOf(cut); whole {
			t.Errorf("this passed for whole:\n%s", cut)
		}
	}
}

func TestAStreamThatBeginsAgainRepeatsNothing(t *testing.T) {
	var s stream
	got := s.add("one ") + s.add("two ")
	s.arrived = 0
	if got += s.add("one ") + s.add("two three ") + s.rest("one two three four"); got != "one two three four" {
		t.Errorf("the editor got %q", got)
	}
}
