package engine

import (
	"path/filepath"
	"slices"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
)

// facts are what a session knows between runs, besides its history. Their JSON
// is a storage format.
type facts struct {
	Choice    model.Choice      `json:"choice"`
	Mode      permission.Mode   `json:"mode"`
	Title     string            `json:"title,omitempty"`
	Archived  bool              `json:"archived,omitempty"`
	Trashed   bool              `json:"trashed,omitempty"`
	Retention journal.Retention `json:"retention,omitempty"`
	// Runs counts those that were ever accepted.
	Runs int `json:"runs"`
	// Source is where the latest run's input came from.
	Source string `json:"source"`
	// Loaded lists the groups of tools that it is offered.
	Loaded []string `json:"loaded,omitempty"`
	// WroteOutside lists the files beyond its directory that it changed.
	WroteOutside []string `json:"wrote_outside,omitempty"`
	Seen         sight    `json:"seen,omitempty"`
	Gauge        gauge    `json:"gauge"`
}

func (f *facts) change(c journal.Changed) {
	assign(&f.Choice.Model, c.Model)
	assign(&f.Choice.Thinking, c.Thinking)
	assign(&f.Mode, c.Mode)
	assign(&f.Title, c.Title)
	assign(&f.Archived, c.Archived)
	assign(&f.Trashed, c.Trashed)
	assign(&f.Retention, c.Retention)
}

// stamp gives an input the session's retention if that is stricter, so that no later change of the session's loosens it.
func (f *facts) stamp(input *journal.Input) {
	if input.Retention = journal.Stricter(input.Retention, f.Retention); input.Retention == journal.Standard {
		input.Retention = ""
	}
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

func (f *facts) learn(receipt journal.Receipt) {
	for _, change := range receipt.Changes {
		if filepath.IsAbs(change.Path) {
			f.WroteOutside = withNew(f.WroteOutside, change.Path)
		}
	}
	f.Loaded = withNew(f.Loaded, receipt.Loaded)
}

// withNew appends a text to a list, unless it is empty or there already.
func withNew(list []string, text string) []string {
	if text == "" || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
