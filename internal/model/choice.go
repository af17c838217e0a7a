package model

import "cmp"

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
	// Vision is for images that the first of those cannot see, and Helper for
	// titles and summaries. Either may be empty.
	Vision, Helper string
}
