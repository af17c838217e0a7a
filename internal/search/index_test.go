package search

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"keel/internal/journal"
	"keel/internal/prompt"
	"keel/internal/store"
)

// A world is a journal of one session, with its index.
type world struct {
	rapid.TB
	*Index
	seq  int64
	runs int
}

func newWorld(t rapid.TB, dir string) *world {
	db, err := store.Open(context.Background(), filepath.Join(dir, store.NewID()))
	w := &world{TB: t}
	w.must(err)
	events := journal.New(db, func(session string, event journal.Event) { w.Observe(session, event) })
	events.Projections = append(events.Projections, Project)
	w.Index = New(Options{DB: db, Journal: events, Sources: &prompt.Sources{}, Model: func() string { return "" }})
	w.add(0, journal.Created{Purpose: journal.Conversation, Family: "s"})
	return w
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) add(run int, body journal.Body) {
	w.seq++
	w.must(w.Journal.Append("s", 0, []journal.Event{{Seq: w.seq, Run: run, At: time.Now(), Body: body}}))
}

func (w *world) say(text string) {
	w.runs++
	w.add(w.runs, journal.Input{Text: text})
}

// indexed returns the runs that the index has, in the order of their positions.
func (w *world) indexed() []int {
	runs, err := store.All(context.Background(), w.DB, store.Column[int], `SELECT run FROM search_entries ORDER BY id`)
	w.must(err)
	agree, _, err := store.One(context.Background(), w.DB, store.Column[bool],
		`SELECT entries = $1 AND (SELECT count(*) FROM search_terms($2)) = $1 FROM search_state`, len(runs), inRow("word").tokens[0])
	if w.must(err); !agree {
		w.Fatalf("the count or the terms disagree with the entries %v", runs)
	}
	return runs
}

// found returns the runs that a search finds, in order.
func (w *world) found() (runs []int) {
	page, err := w.Search(context.Background(), Request{Text: "word", Limit: 200})
	w.must(err)
	for _, hit := range page.Items {
		runs = append(runs, hit.Turn)
	}
	slices.Sort(runs)
	return runs
}

// allowed returns the runs that a search may find.
func (w *world) allowed(inTrash bool) (runs []int) {
	session, err := w.Journal.Session(context.Background(), "s")
	all, unread := w.Journal.Messages(context.Background(), "s", 0, 1000)
	w.must(cmp.Or(err, unread))
	for _, said := range all {
		if said.Retention.InSearch() && (inTrash || !session.Trashed) {
			runs = append(runs, said.Run)
		}
	}
	return runs
}

// change does something at random to the session.
func (w *world) change(t *rapid.T) {
	retention, run := rapid.SampledFrom(journal.Retentions).Draw(t, "retention"), rapid.IntRange(1, w.runs).Draw(t, "run")
	switch rapid.IntRange(0, 7).Draw(t, "change") {
	case 0:
		w.add(0, journal.Changed{Retention: &retention})
	case 1:
		w.add(0, journal.Changed{Trashed: new(!retention.InContext())})
	case 2:
		w.add(run, journal.Erased{})
	case 3, 4:
		w.add(run, journal.Retained{Retention: retention})
	default:
		w.say("word")
	}
}

// guarantee: retention-is-enforced
func TestASearchFindsExactlyWhatItMayAndASweepLeavesNoMore(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, dir)
		defer w.DB.Close()
		w.say("word")
		t.Repeat(map[string]func(*rapid.T){
			"change":  w.change,
			"restart": func(*rapid.T) { w.Index = New(w.Options) },
			"search": func(t *rapid.T) {
				if got, want := w.found(), w.allowed(false); !slices.Equal(got, want) || !slices.IsSorted(w.indexed()) {
					t.Fatalf("a search of %v finds %v, want %v", w.indexed(), got, want)
				}
			},
			"begin to sweep": func(*rapid.T) {
				w.must(w.DB.Write(func(tx *store.Tx) error { sweep(tx, "s", 1); return nil }))
			},
			"change between reading and writing a batch": func(t *rapid.T) {
				behind, err := w.lagging(t.Context(), []string{"s"})
				w.must(err)
				batch, _, err := w.read(t.Context(), behind)
				w.must(err)
				w.change(t)
				w.must(w.DB.Write(func(tx *store.Tx) error { write(tx, batch); return nil }))
			},
			"sweep": func(t *rapid.T) {
				w.must(w.Sweep(t.Context()))
				allowed := w.allowed(true)
				if got := w.indexed(); slices.ContainsFunc(got, func(run int) bool { return !slices.Contains(allowed, run) }) {
					t.Fatalf("the index has %v, and may have only %v", got, allowed)
				}
			},
		})
	})
}

// guarantee: forget-means-gone
func TestABatchDoesNotBringBackADeletedSession(t *testing.T) {
	w := newWorld(t, t.TempDir())
	defer w.DB.Close()
	w.say("word")
	batch, _, err := w.read(t.Context(), []stretch{{session: "s", seen: w.seq}})
	w.must(err)
	_, err = w.Journal.Delete("s", "s")
	w.must(cmp.Or(err, w.DB.Write(func(tx *store.Tx) error { write(tx, batch); return nil })))
	if got := w.indexed(); len(batch[0].messages) != 1 || len(got) > 0 {
		t.Errorf("a batch of %d left %v", len(batch[0].messages), got)
	}
}

// guarantee: forget-means-gone
func TestADeletedTurnLeavesNotEvenTheHashOfATerm(t *testing.T) {
	dir := t.TempDir()
	w := newWorld(t, dir)
	defer w.DB.Close()
	const turns = 120
	for i := range turns {
		w.say(fmt.Sprintf("word own%dk", i))
		if i%7 == 0 { // Many segments, and some merges.
			w.must(w.catchUp(t.Context()))
		}
	}
	for run := 1; run <= turns; run += 2 {
		w.add(run, journal.Erased{})
	}
	w.must(cmp.Or(w.catchUp(t.Context()), w.DB.Scrub(t.Context())))
	pages, err := store.All(t.Context(), w.DB, store.Column[string], `SELECT data FROM sqlite_dbpage`)
	w.must(err)
	file := strings.Join(pages, "")
	for i := range turns {
		// FTS5 leaves out the first letters of a term that it shares with the one before.
		tail := inRow(fmt.Sprintf("own%dk", i)).tokens[0][2:]
		if kept := i%2 == 1; strings.Contains(file, tail) != kept {
			t.Errorf("turn %d is kept: %t, but the file disagrees", i+1, kept)
		}
	}
}

func TestADamagedSessionDoesNotStopSearch(t *testing.T) {
	w := newWorld(t, t.TempDir())
	defer w.DB.Close()
	w.say("word")
	w.must(w.Journal.Append("other", 0, []journal.Event{
		{Seq: 1, Body: journal.Created{Purpose: journal.Conversation, Family: "other"}},
		{Seq: 2, Run: 1, Body: journal.Input{Text: "word"}},
	}))
	w.must(w.DB.Exec(`UPDATE events SET body = '{' WHERE session_id = 'other' AND seq = 2`))
	page, err := w.Search(t.Context(), Request{Text: "word", Limit: 5})
	if w.must(err); len(page.Items) != 1 {
		t.Errorf("got %+v", page)
	}
}

// guarantee: forget-means-gone
func TestASweepTakesOutAllOfALongSession(t *testing.T) {
	w := newWorld(t, t.TempDir())
	defer w.DB.Close()
	for range 2*sweptAtOnce + 1 {
		w.say("word")
	}
	before := len(w.found())
	_, err := w.Journal.Delete("s", "s")
	w.must(err)
	hidden := w.found()
	w.must(w.Sweep(t.Context()))
	if left := w.indexed(); before != w.runs || len(hidden)+len(left) > 0 {
		t.Errorf("of %d, a search finds %v and the sweep leaves %v", before, hidden, left)
	}
}
