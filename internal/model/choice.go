package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// A Choice is a preference for a model and a thinking level. An empty field
// expresses none, and stays empty until a request is about to be made.
type Choice struct {
	Model    string   `json:"model,omitempty" maxLength:"200" doc:"provider/model; absent leaves the choice to the next level."`
	Thinking Thinking `json:"thinking,omitempty" enum:"off,low,medium,high"`
}

// Or fills what c leaves open from a weaker choice.
func (c Choice) Or(weaker Choice) Choice {
	return Choice{Model: cmp.Or(c.Model, weaker.Model), Thinking: cmp.Or(c.Thinking, weaker.Thinking)}
}

// A Route is the outcome of all the choices: the models to try, in order, and
// how hard they should think.
type Route struct {
	Models   []string
	Thinking Thinking
	// Vision are asked, in order, about images that a model cannot see. Helper is
	// for titles and summaries. Either may be empty.
	Vision []string
	Helper string
}

// FirstOf tries models in order, and returns what the first to succeed gave. If none does, the error has a line for each.
func FirstOf[T any](ctx context.Context, names []string, try func(name string) (T, error)) (none T, causes error) {
	for _, name := range names {
		got, err := try(name)
		switch {
		case err == nil:
			return got, nil
		case ctx.Err() != nil:
			return none, ctx.Err()
		}
		causes = errors.Join(causes, fmt.Errorf("%s: %w", name, err))
	}
	return none, causes
}
