package prompt

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"keel/internal/model"
)

// Sources look up the texts that quotes stand for. No journal has a copy of those, so deleting one leaves none.
type Sources struct {
	byKind   map[string]func(ctx context.Context, rest string) (string, error)
	revision atomic.Int64
	// Tell, if it is set before any request, is called after each change.
	Tell func()
}

// Add sets how the refs that start with a kind and a colon are looked up, before any request.
// A text that is gone is empty.
func (s *Sources) Add(kind string, lookUp func(ctx context.Context, rest string) (string, error)) {
	if s.byKind == nil {
		s.byKind = map[string]func(context.Context, string) (string, error){}
	}
	s.byKind[kind] = lookUp
}

// Changed makes every builder look its texts up again.
func (s *Sources) Changed() {
	if s.Advance(); s.Tell != nil {
		s.Tell()
	}
}

// Advance is [Sources.Changed] for a change that another node has told of.
func (s *Sources) Advance() { s.revision.Add(1) }

// Revision counts the calls of [Sources.Changed].
func (s *Sources) Revision() int64 { return s.revision.Load() }

func (s *Sources) text(ctx context.Context, quotes []model.Quote) (string, error) {
	var all strings.Builder
	for _, quote := range quotes {
		text, err := "", error(nil)
		if kind, rest, _ := strings.Cut(quote.Ref, ":"); s.byKind[kind] != nil {
			text, err = s.byKind[kind](ctx, rest)
		}
		if err != nil {
			return "", err
		}
		if text == "" {
			text = "(The user has since deleted or withheld this.)"
		}
		all.WriteString("\n" + text)
	}
	return all.String(), nil
}

// A reveal gives one history's messages their texts, and gives the same copies each time, for an encoder's memo.
type reveal struct {
	sources  *Sources
	revision int64
	from, to []*model.Message
}

func (r *reveal) all(ctx context.Context, messages []*model.Message) ([]*model.Message, error) {
	same := 0
	if revision := r.sources.Revision(); revision != r.revision {
		r.revision, r.from = revision, nil
	}
	for same < min(len(r.from), len(messages)) && r.from[same] == messages[same] {
		same++
	}
	r.from, r.to = r.from[:same], r.to[:same]
	for _, message := range messages[same:] {
		whole, err := r.one(ctx, message)
		if err != nil {
			return nil, err
		}
		r.from, r.to = append(r.from, message), append(r.to, whole)
	}
	return r.to, nil
}

func (r *reveal) one(ctx context.Context, message *model.Message) (*model.Message, error) {
	if !slices.ContainsFunc(message.Parts, hasQuotes) {
		return message, nil
	}
	whole := &model.Message{Role: message.Role}
	for _, part := range message.Parts {
		text, err := r.sources.text(ctx, part.Quotes)
		if err != nil {
			return nil, err
		}
		if part.Quotes = nil; part.Result == nil {
			part.Text += text
		} else {
			part.Result = &model.Result{Text: part.Result.Text + text, Images: part.Result.Images, Failed: part.Result.Failed}
		}
		whole.Parts = append(whole.Parts, part)
	}
	return whole, nil
}

func hasQuotes(part model.Part) bool { return len(part.Quotes) > 0 }

func refsIn(messages []*model.Message) (refs []string) {
	for _, message := range messages {
		for _, part := range message.Parts {
			for _, quote := range part.Quotes {
				refs = append(refs, quote.Ref)
			}
		}
	}
	return refs
}

// recollection returns a part with those of the present run's memories that the history lacks, if it lacks any.
func (h *History) recollection() []model.Part {
	coming := refsIn(h.pending)
	lacking := slices.DeleteFunc(slices.Clone(h.recalled), func(q model.Quote) bool {
		return slices.Contains(h.quoted, q.Ref) || slices.Contains(coming, q.Ref)
	})
	if len(lacking) == 0 {
		return nil
	}
	const heading = "[Keel: From your memory of the user. Use what helps, and prefer what they say now.]"
	return []model.Part{{Kind: model.KindText, Text: heading, Quotes: lacking}}
}
