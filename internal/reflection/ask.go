package reflection

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/memory"
	"keel/internal/model"
)

//go:embed instructions.txt
var instructions string

const (
	// framing is the tokens around each message.
	framing = 25
	// tokensPerRelated is how much of a batch earns it one more related memory, so that a smaller batch is a smaller request.
	tokensPerRelated = 200
	leastRelated     = 8
	// leastCited is the fewest bytes of letters that show anything: two Chinese characters, or a short word or two.
	leastCited = 6
)

// A proposal is a memory as the model writes it.
type proposal struct {
	Text, Kind, Scope, Quote, Replaces, Until string
	// Turn is a number, which some models put in quotes.
	Turn any
}

// ask returns what the model proposes from a batch, less whatever it cannot show the owner to have written.
func (r *Reflector) ask(ctx context.Context, b batch) (drafts []memory.Draft, err error) {
	keeps, where := r.Config.Config().Memory.AutoKeep, journal.Created{Agent: b.Agent, Project: b.ProjectID, Post: b.Post}
	text, words := b.request()
	// A candidate may come from a web page, so a model whose word is taken unreviewed is shown none.
	related, err := r.Shelf.Related(ctx, where, words, leastRelated+model.Tokens(words)/tokensPerRelated, !keeps)
	if err != nil {
		return nil, err
	}
	if len(related) > 0 {
		text += "\nRemembered already:"
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reply, err := r.Engine.Aside(asking, b.ID, engine.Question{Purpose: journal.ForReflection, Instructions: instructions, Text: text, Quotes: related, ReadAt: b.Seq})
	if err != nil {
		return nil, err
	}
	proposals, err := parse(reply)
	if err != nil {
		return nil, err
	}
	for _, p := range proposals {
		turn, cited := b.source(p)
		if !cited {
			continue
		}
		d := memory.Draft{Content: p.content(where, related), Source: memory.Provenance{SessionID: b.ID, Turn: turn}, Waits: !keeps}
		if b.pasted { // Nothing else from outside reaches this model.
			d.Doubt = memory.Outside
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

// request returns the messages as the model reads them, and their bare words.
func (b batch) request() (text, words string) {
	var lines, all strings.Builder
	if b.ProjectID != "" {
		lines.WriteString("The conversation is within a project.\n")
	}
	for _, said := range b.messages {
		quoted, _ := journal.Marshal(said.Text) // It is a string.
		fmt.Fprintf(&lines, `{"turn": %d, "on": %q, "text": %s}`+"\n", said.Run, said.At.Format("Monday "+time.DateOnly), quoted)
		all.WriteString(said.Text + "\n")
	}
	return lines.String(), all.String()
}

// parse finds the JSON in a reply, which a small model may wrap in a fence or in talk, or give as a bare list.
func parse(reply string) ([]proposal, error) {
	if _, answer, thought := strings.Cut(reply, "</think>"); thought {
		reply = answer
	}
	var whole struct{ Memories []proposal }
	var into any = &whole
	start := max(0, strings.IndexAny(reply, "{["))
	if strings.HasPrefix(reply[start:], "[") {
		into = &whole.Memories
	}
	if json.NewDecoder(strings.NewReader(reply[start:])).Decode(into) != nil || whole.Memories == nil {
		return nil, lang.Errorf("The model did not reply with the list that it was asked for. If that goes on, set another helper model.")
	}
	return whole.Memories, nil
}

// source returns the turn in which the owner wrote a proposal's quote, preferring the one that it names.
func (b batch) source(p proposal) (turn int, cited bool) {
	quote := letters(p.Quote)
	for _, said := range b.messages {
		if len(quote) >= leastCited && strings.Contains(letters(said.Text), quote) && (!cited || fmt.Sprint(p.Turn) == fmt.Sprint(said.Run)) {
			turn, cited = said.Run, true
		}
	}
	return turn, cited
}

// letters leaves out the case, spacing and punctuation that a model may get wrong in copying.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

// content mends what a model may get wrong beside the text. It can supersede only a memory that it was shown.
func (p proposal) content(where journal.Created, shown []model.Quote) memory.Content {
	c := memory.Content{Text: p.Text, Scope: memory.ScopeFor(p.Scope, where)}
	c.ExpiresAt, _ = memory.Until(p.Until) // What is no day is never.
	if kind := memory.Kind(strings.ToLower(p.Kind)); slices.Contains([]memory.Kind{memory.Preference, memory.Event, memory.Workflow}, kind) {
		c.Kind = kind
	}
	if slices.ContainsFunc(shown, func(q model.Quote) bool { return strings.HasPrefix(q.Ref, memory.QuoteKind+":"+p.Replaces+":") }) {
		c.Replaces = p.Replaces
	}
	return c
}
