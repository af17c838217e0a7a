package inspect

import (
	"cmp"
	"context"
	"encoding/json"

	"keel/internal/blob"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/prompt"
)

// Body makes a request's body again. It is the very bytes that were sent, or an error.
func (in Inspector) Body(ctx context.Context, id string) ([]byte, error) {
	r, session, err := in.request(ctx, id)
	if err != nil {
		return nil, err
	}
	sent, err := in.exactly(ctx, session, r)
	return sent.body, err
}

// A remake is a request that was made again.
type remake struct {
	body []byte
	// brief and request are what the body was written from.
	brief   prompt.Brief
	request model.Request
}

// A witness is an encoder that keeps what it is asked to write.
type witness struct {
	model.Encoder
	request *model.Request
}

func (w witness) Encode(request model.Request, memo *model.Memo) ([]byte, error) {
	*w.request = request
	return w.Encoder.Encode(request, memo)
}

func (in Inspector) exactly(ctx context.Context, session string, r Request) (remake, error) {
	var made remake
	err := in.rebuild(ctx, session, r, &made)
	if fault.KindOf(err) == fault.NotFound || err == nil && blob.Hash(made.body) != r.record.Body {
		return remake{}, gone(r.ID)
	}
	return made, err
}

func gone(id string) error {
	return fault.Gone.Mark(lang.Errorf("Request %s can no longer be made again exactly: a part of it has been erased, or this version of Keel would write it differently.", id))
}

func (in Inspector) rebuild(ctx context.Context, session string, r Request, made *remake) error {
	brief, tools, err := in.frame(r)
	if err != nil {
		return err
	}
	recipe, err := in.Blobs.Get(r.record.Recipe)
	if err != nil {
		return err
	}
	encoder, err := in.Encoder(recipe)
	if err != nil {
		return err
	}
	summary, err := in.Journal.Session(ctx, session)
	if err != nil {
		return err
	}
	history, err := in.history(ctx, session, r)
	if err != nil {
		return err
	}
	builder := prompt.NewBuilder(in.Blobs, in.Sources, summary.Family)
	if _, err := builder.Frame(brief, tools); err != nil {
		return err
	}
	made.brief = brief
	made.body, _, err = builder.Build(ctx, witness{encoder, &made.request}, history, prompt.Options{Thinking: r.Thinking, NoTools: r.record.NoTools, NoReasoning: r.record.NoReasoning})
	return err
}

// frame returns what came before a request's history.
func (in Inspector) frame(r Request) (brief prompt.Brief, tools []model.ToolSpec, err error) {
	err = cmp.Or(in.load(r.record.Brief, &brief), in.load(r.record.Tools, &tools))
	return brief, tools, err
}

func (in Inspector) load(hash string, value any) error {
	data, err := in.Blobs.Get(hash)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func (in Inspector) history(ctx context.Context, session string, r Request) (history prompt.History, err error) {
	if r.aside != nil {
		text, err := in.Blobs.Get(r.aside.Input)
		return prompt.Aside(string(text), r.aside.Quotes, r.aside.Images), err
	}
	for event, err := range in.Journal.Since(ctx, session, r.seq-1) {
		if snapshot, ok := event.Body.(journal.Snapshot); ok && err == nil {
			history, err = prompt.Restore(snapshot)
		}
		if err != nil {
			return history, err
		}
		history.Apply(event)
	}
	return history, nil
}

// Details is a request, with the size of each thing in it.
type Details struct {
	Request
	Parts []Part `json:"parts" nullable:"false"`
}

// A Part is one thing in a request.
type Part struct {
	Kind   string `json:"kind" enum:"system,tool,primer,history"`
	Name   string `json:"name,omitempty" doc:"That of a section of the system prompt, or of a tool."`
	Tokens int    `json:"tokens" doc:"An estimate."`
}

// Details returns a request in its parts.
func (in Inspector) Details(ctx context.Context, id string) (Details, error) {
	r, _, err := in.request(ctx, id)
	if err != nil {
		return Details{}, err
	}
	brief, tools, err := in.frame(r)
	if fault.KindOf(err) == fault.NotFound {
		err = gone(id)
	}
	d := Details{Request: r}
	add := func(kind, name string, tokens int) {
		if tokens > 0 {
			d.Parts = append(d.Parts, Part{kind, name, tokens})
		}
	}
	for _, section := range brief.Sections {
		add("system", section.Name, model.Tokens(section.Text))
	}
	for _, tool := range tools {
		add("tool", tool.Name, tool.Tokens())
	}
	add("primer", "", r.Tokens.Primer)
	add("history", "", r.Tokens.History)
	return d, err
}
