package inspect

import (
	"strings"
	"testing"
)

func TestCompactionIsToldApart(t *testing.T) {
	system := Passage{Kind: "system", Name: "base", Text: "Be brief."}
	again := Passage{Kind: "user", Text: "again"}
	result := func(id, text string) Passage { return Passage{Kind: "result", Name: "read", call: id, Text: text} }
	r := Reading{Passages: []Passage{system, {Kind: "user", Text: "A summary."}, result("2", "one\n[cut]"), again, again}}
	r.compare([]Passage{system, {Kind: "user", Text: "hello"}, result("1", "old"), result("2", "one\ntwo"), again})

	var changes []string
	for _, p := range r.Passages {
		changes = append(changes, p.Change)
	}
	if got := strings.Join(changes, " "); got != "same added rewritten same added" || r.Prefix != "broken" || r.Shared != 1 {
		t.Errorf("got %s, with a prefix %s after %d", got, r.Prefix, r.Shared)
	}
	if len(r.Removed) != 2 || r.Removed[0].Text != "hello" || r.Removed[1].Text != "old" {
		t.Errorf("removed %+v", r.Removed)
	}
	if diff := r.Passages[2].Diff; !strings.HasSuffix(diff, " one\n-two\n+[cut]\n") {
		t.Errorf("the diff is %q", diff)
	}
}

func TestPlain(t *testing.T) {
	for data, want := range map[string]string{
		`{"path":"a \"b\"","content":"one\ntwo\n"}`:       "content:\n  one\n  two\npath: a \"b\"",
		`{"id":12345678901234567890,"in":[1,{"a":null}]}`: "id: 12345678901234567890\nin:\n  - 1\n  -\n    a: null",
		`{"cut":`: `{"cut":`,
	} {
		if got := plain([]byte(data)); got != want {
			t.Errorf("plain(%s) = %q, want %q", data, got, want)
		}
	}
}
