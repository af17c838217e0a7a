package inspect

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"keel/internal/fault"
)

// A Reading is a request as text, set against the one of its purpose before it.
type Reading struct {
	Passages []Passage `json:"passages" nullable:"false"`
	Before   string    `json:"before,omitempty" doc:"The request before, if there is one that can be made again."`
	Removed  []Passage `json:"removed" nullable:"false" doc:"What that had, and this has not."`
	Prefix   string    `json:"prefix,omitempty" enum:"held,broken,other_model" doc:"Held if this starts with all of that and went to the same model, so that the provider's cache could serve it."`
	Shared   int       `json:"shared" doc:"How many passages the two start with alike."`
}

// Read returns a request as text, and what changed since the one before.
func (in Inspector) Read(ctx context.Context, id string) (Reading, error) {
	r, session, err := in.request(ctx, id)
	if err != nil {
		return Reading{}, err
	}
	made, err := in.exactly(ctx, session, r)
	if err != nil {
		return Reading{}, err
	}
	reading := Reading{Passages: made.passages(), Removed: []Passage{}}
	before, err := in.before(ctx, session, r)
	if err != nil || before.ID == "" {
		return reading, err
	}
	switch made, err = in.exactly(ctx, session, before); {
	case fault.KindOf(err) == fault.Gone:
		return reading, nil
	case err != nil:
		return Reading{}, err
	}
	reading.Before = before.ID
	if reading.compare(made.passages()); before.Model != r.Model {
		reading.Prefix = "other_model"
	}
	return reading, nil
}

// before returns the last request of the same purpose, or the zero one. That is
// mostly near, so the search widens instead of starting with the session.
func (in Inspector) before(ctx context.Context, session string, r Request) (last Request, err error) {
	for end, span := r.seq, int64(64); end > 1 && last.ID == ""; end, span = end-span, span*4 {
		for event, err := range in.Journal.Exchanges(ctx, session, max(end-span-1, 0)) {
			if err != nil {
				return Request{}, err
			} else if event.Seq >= end {
				break
			}
			if earlier, ok := requestOf(session, event); ok && earlier.Purpose == r.Purpose {
				last = earlier
			}
		}
	}
	return last, nil
}

// compare marks each passage against those of the request before.
func (r *Reading) compare(old []Passage) {
	for r.Shared < min(len(old), len(r.Passages)) && old[r.Shared].content() == r.Passages[r.Shared].content() {
		r.Passages[r.Shared].Change = "same"
		r.Shared++
	}
	if r.Prefix = "broken"; r.Shared == len(old) {
		r.Prefix = "held"
	}
	old, now := slices.Clone(old[r.Shared:]), r.Passages[r.Shared:]
	pair(old, now, Passage.content, func(_, p *Passage) { p.Change = "same" })
	pair(old, now, Passage.identity, func(was, p *Passage) {
		p.Change, p.Diff = "rewritten", udiff.Unified("before", "after", was.Text+"\n", p.Text+"\n")
	})
	for i := range now {
		if now[i].Change == "" {
			now[i].Change = "added"
		}
	}
	for _, was := range old {
		if was.Change == "" {
			was.Change = "removed"
			r.Removed = append(r.Removed, was)
		}
	}
}

// pair matches the unmarked passages that have the same key, in order. The empty key matches none.
func pair(old, now []Passage, key func(Passage) string, mark func(was, p *Passage)) {
	waiting := map[string][]*Passage{}
	for i, was := range old {
		if k := key(was); was.Change == "" && k != "" {
			waiting[k] = append(waiting[k], &old[i])
		}
	}
	for i, p := range now {
		if k := key(p); p.Change == "" && len(waiting[k]) > 0 {
			mark(waiting[k][0], &now[i])
			waiting[k][0].Change, waiting[k] = now[i].Change, waiting[k][1:]
		}
	}
}

func (p Passage) content() string {
	return strings.Join(append([]string{p.Kind, p.Name, p.call, p.Text}, p.Images...), "\x00")
}

// identity is what stays when a passage is rewritten. Plain messages have none.
func (p Passage) identity() string {
	if p.Name == "" {
		return ""
	}
	return p.Kind + "\x00" + p.Name + "\x00" + p.call
}
