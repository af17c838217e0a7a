package journal

import (
	"slices"
	"strings"
	"testing"

	"keel/internal/store"
	"keel/internal/store/pgtest"
)

func TestEveryListIsAnsweredByAnIndex(t *testing.T) {
	if pgtest.Wanted() {
		t.Skip("it reads SQLite's plans")
	}
	j := open(t)
	for _, c := range []struct {
		filter Filter
		index  string
	}{
		{Filter{}, "COVERING INDEX sessions_by_activity"},
		{Filter{Archived: true, Cursor: "5-a"}, "COVERING INDEX sessions_by_activity"},
		{Filter{Words: "a b", Agent: "c", Pinned: new(false)}, "COVERING INDEX sessions_by_activity"},
		{Filter{Pinned: new(true)}, "INDEX sessions_pinned"},
		{Filter{Trashed: true, Words: "a"}, "INDEX sessions_in_trash"},
	} {
		query, args, _ := c.filter.query()
		steps, err := store.All(t.Context(), j.db, func(row store.Row) (step string, err error) {
			err = row.Scan(new(int), new(int), new(int), &step)
			return step, err
		}, "EXPLAIN QUERY PLAN "+query, args...)
		// The one sort is that of the page.
		if plan := strings.Join(steps, "\n"); err != nil || !strings.Contains(plan, c.index) || strings.Contains(plan, "SCAN sessions") || strings.Count(plan, "B-TREE") > 1 {
			t.Errorf("%+v: %v\n%s", c.filter, err, plan)
		}
	}
}

func TestSearchTakesWordsAsTheyAreWritten(t *testing.T) {
	j := open(t)
	for id, text := range map[string][2]string{
		"a": {"Été à Москва", "pack the bags"}, "b": {"", "周末的购物清单"}, "c": {"100% done", `C:\temp`}, "d": {"snake_case", "1000 snakescase"},
	} {
		if err := j.Append(id, 0, events(0, Created{Purpose: Conversation}, Input{Text: text[1]}, Changed{Title: &text[0]})); err != nil {
			t.Fatal(err)
		}
	}
	for words, want := range map[string]string{"éTÉ москВА": "a", "BAGS été": "a", "bags snake": "", "购物": "b", "%": "c", `\`: "c", "_": "d", "0%d": "", " ": "abcd"} {
		page, err := j.Conversations(t.Context(), Filter{Words: words, Limit: 9})
		var got string
		for _, session := range slices.Backward(page.Items) {
			got += session.ID
		}
		if got != want || err != nil {
			t.Errorf("%q found %q, %v; want %q", words, got, err, want)
		}
	}
}
