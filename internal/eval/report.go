package eval

import (
	"math"

	"keel/internal/model"
)

// A Status is how a task ended.
type Status string

// The statuses. Only the first two say anything of the model's skill.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	// Unanswered tasks could not reach the model, or were refused by its server.
	Unanswered Status = "unanswered"
	// Skipped ones need a sandbox, on a machine that has none.
	Skipped Status = "skipped"
	// Stopped ones were interrupted by the user.
	Stopped Status = "stopped"
)

// Spent is what some work took.
type Spent struct {
	// Steps counts the model's replies.
	Steps int         `json:"steps"`
	Usage model.Usage `json:"usage"`
	// Cost is in US dollars.
	Cost    float64 `json:"cost"`
	Seconds float64 `json:"seconds"`
}

func (s *Spent) add(more Spent) {
	s.Steps, s.Usage, s.Cost = s.Steps+more.Steps, s.Usage.Plus(more.Usage), s.Cost+more.Cost
	s.Seconds = math.Round(1000*(s.Seconds+more.Seconds)) / 1000
}

// A Result is what came of one task.
type Result struct {
	Task   string `json:"task"`
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	Spent
	// Dir is its scratch folder, if that is kept.
	Dir string `json:"dir,omitempty"`

	// lasting says that what left it unanswered will do so to the next task too.
	lasting bool
}

// A Score is what came of one model. The tasks that it did not get to have no result.
type Score struct {
	Model    string         `json:"model"`
	Thinking model.Thinking `json:"thinking,omitempty"`
	// Priced is false if its price is not known, so that its cost is 0.
	Priced bool `json:"priced"`
	Passed int  `json:"passed"`
	Failed int  `json:"failed"`
	Spent
	// Unreached is why it was given no more tasks, if it could not be reached.
	Unreached string   `json:"unreached,omitempty"`
	Results   []Result `json:"results"`
}

// note adds a result. A model counts as unreached once it is plain that more tasks would fare no better.
func (s *Score) note(r Result) {
	s.add(r.Spent)
	switch r.Status {
	case Passed:
		s.Passed++
	case Failed:
		s.Failed++
	case Unanswered:
		if r.lasting || s.Steps == 0 || len(s.Results) > 0 && s.Results[len(s.Results)-1].Status == Unanswered {
			s.Unreached = r.Reason
		}
	case Skipped, Stopped:
	}
	s.Results = append(s.Results, r)
}

// A Report is what came of an evaluation.
type Report struct {
	Version string `json:"version"`
	// Tasks names those that were chosen.
	Tasks       []string `json:"tasks"`
	Models      []Score  `json:"models"`
	Interrupted bool     `json:"interrupted"`
	// Dir holds the scratch folders, if they are kept.
	Dir string `json:"dir,omitempty"`
}
