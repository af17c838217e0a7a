package journal

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/store/storetest"
)

func open(t *testing.T) *Journal {
	t.Helper()
	db := storetest.Open(t)
	t.Cleanup(func() { db.Close() })
	return New(db, func(string, Event) {})
}

func events(after int64, bodies ...Body) (all []Event) {
	for i, body := range bodies {
		all = append(all, Event{Seq: after + int64(i) + 1, Run: 1, At: time.UnixMicro(1), Body: body})
	}
	return all
}

func add(t *testing.T, j *Journal, after int64, bodies ...Body) {
	t.Helper()
	if err := j.Append("s", 0, events(after, bodies...)); err != nil {
		t.Fatal(err)
	}
}

func TestEveryTypeOfEventComesBackAsItWent(t *testing.T) {
	j := open(t)
	odd := "<a> \x00 \u2028 '\"$1 你好"
	bodies := []Body{
		Created{Purpose: Conversation, Dir: "/d", Family: "s", Instructions: odd},
		Changed{Title: new(""), Archived: new(false)},
		Input{ID: "i", Text: odd, Images: []model.Image{{Hash: "h"}}, Choice: model.Choice{Model: "a/b"}},
		Started{Clock: "now"},
		Request{Body: "h", NoTools: true},
		Failure{Error: model.Error{Class: model.ClassQuota, Message: odd}, RetryAt: time.Unix(5, 0)},
		Reply{Use: Progress, Reply: model.Reply{Message: model.Message{Parts: []model.Part{{Opaque: []byte(`{"b":"<","a":1}`)}}}}},
		Wait{ID: "w", Code: "k7m2", Needs: []permission.Target{"net:a"}, Command: odd, Question: &Question{Options: []string{odd}}, ExpiresAt: time.Unix(9, 0)},
		Answer{Decision: Always, Rules: []permission.Rule{{ID: "r", Target: "net:a", CreatedAt: time.Unix(7, 0)}}},
		Intent{Call: 2},
		Inner{Call: 2, Number: 1, Arguments: odd, Receipt: &Receipt{}},
		Delegated{Call: 1, Tasks: []Task{{Name: odd, Input: Input{Text: odd, Timeout: time.Second}}}},
		Heard{Call: 1, Run: RunID{"c", 1}, Status: Failed, Trail: []string{odd}},
		Receipt{Call: 2, Result: model.Result{Text: odd, Failed: true}, Changes: []Change{{Path: "p"}}},
		Aside{ID: "a", Purpose: ForTitle, Request: Request{Tokens: Tokens{History: 1}}},
		AsideDone{ID: "a", Error: odd, Charge: &Charge{Cost: 0.5}},
		Compacted{Summarised: 2, Summary: odd},
		Snapshot{History: []byte(`{"a":"<"}`), Facts: []byte(`{}`)},
		Note{WindDown: true},
		Halted{Status: Stopped},
		Ended{Status: Stopped, Answer: odd},
		Undone{Restored: []string{"p"}},
		Retained{Retention: NoMemory},
		Recut{From: 1, Without: []int{1}},
		Interpreted{Of: Attachment{Hash: "h", Voice: true}, Text: odd},
		Blank{},
	}
	if len(bodies) != len(decoders)-1 { // Erased would blank the others.
		t.Errorf("%d of %d types are tested", len(bodies), len(decoders))
	}
	add(t, j, 0, bodies...)
	var got []Event
	for event, err := range j.Events(t.Context(), "s", 0, math.MaxInt64) {
		if got = append(got, event); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(events(0, bodies...), got); diff != "" {
		t.Error(diff)
	}
}

func TestStaleAppendsAreRefused(t *testing.T) {
	j := open(t)
	add(t, j, 0, Created{}, Note{})
	epoch, err := j.TakeOver()
	if err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"an old epoch":    j.Append("s", epoch-1, events(2, Note{})),
		"a missed event":  j.Append("s", epoch, events(1, Note{})),
		"a gap":           j.Append("s", epoch, events(3, Note{})),
		"a second birth":  j.Append("s", epoch, events(0, Created{})),
		"no such session": j.Append("other", epoch, events(1, Note{})),
	} {
		if !errors.Is(err, ErrStale) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	if err := j.Append("s", epoch, events(2, Note{})); err != nil {
		t.Error(err)
	}
}

// reader returns a function that describes what a follower gets up to some text.
func reader(t *testing.T, j *Journal, after int64) func(until string) string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	next, stop := iter.Pull2(j.Follow(ctx, "s", after))
	t.Cleanup(func() { cancel(); stop() })
	return func(until string) (got string) {
		for !strings.HasSuffix(got, until) {
			items, err, ok := next()
			if !ok || err != nil {
				return fmt.Sprint(got, " ", err)
			}
			for _, item := range items {
				if item.Delta != nil {
					got += fmt.Sprintf(" %s:%s", item.Delta.Kind, item.Delta.Text)
				} else {
					got += fmt.Sprint(" ", item.Event.Seq)
				}
			}
		}
		return got
	}
}

func TestAFollowerGetsDeltasInTheirPlace(t *testing.T) {
	j := open(t)
	say := func(after int64, text string) {
		j.Broadcast("s", Delta{Kind: DeltaText, Run: 1, After: after, Text: text})
	}
	add(t, j, 0, Created{}, Request{})
	say(2, "old")
	add(t, j, 2, Failure{}, Request{})
	say(4, "a")
	say(4, "b")

	read := reader(t, j, 1)
	if got, want := read("ab"), " 2 3 4 reset: text:ab"; got != want {
		t.Errorf("on joining it got %q, want %q", got, want)
	}
	say(4, "c")
	add(t, j, 4, Reply{})
	if got, want := read("5"), " text:c 5"; got != want {
		t.Errorf("then it got %q, want %q", got, want)
	}
	if _, err := j.Delete("s", "s"); err != nil {
		t.Fatal(err)
	}
	if got := read("never"); !strings.Contains(got, "no session") {
		t.Errorf("after a delete it got %q", got)
	}
	if n := len(j.feeds.bySession); n != 0 {
		t.Errorf("%d feeds are left", n)
	}
}

func TestAFollowerIsToldWhenItHasJoined(t *testing.T) {
	j := open(t)
	add(t, j, 0, Created{})
	next, stop := iter.Pull2(j.Follow(t.Context(), "s", 1))
	defer stop()
	if items, err, ok := next(); len(items) != 0 || err != nil || !ok {
		t.Fatalf("with nothing to catch up on it got %v, %v", items, err)
	}
	j.Broadcast("s", Delta{Kind: DeltaText, Run: 1, After: 1, Text: "a"})
	add(t, j, 1, Reply{})
	if items, _, _ := next(); len(items) != 2 || items[0].Delta == nil {
		t.Errorf("then it got %v", items)
	}
}

func TestASlowFollowerCatchesUpFromTheJournal(t *testing.T) {
	j := open(t)
	add(t, j, 0, Created{})
	read := reader(t, j, 0)
	read("1")

	var (
		notes []Body
		want  strings.Builder
	)
	for i := range 2 * backlog {
		notes = append(notes, Note{})
		fmt.Fprint(&want, " ", i+2)
	}
	add(t, j, 1, notes...)
	if got := read(fmt.Sprint(" ", 2*backlog+1)); got != want.String() {
		t.Errorf("it got %.200s…", got)
	}
}
