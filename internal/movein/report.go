package movein

import (
	"slices"
	"strings"
)

// A Kind says what sort of thing an item is.
type Kind string

// The kinds.
const (
	Provider Kind = "provider"
	Model    Kind = "model"
	Agent    Kind = "agent"
	Channel  Kind = "channel"
	// User is what an agent is told of its user.
	User     Kind = "user"
	Skill    Kind = "skill"
	Memory   Kind = "memory"
	Schedule Kind = "schedule"
	// File is one that gave nothing.
	File Kind = "file"
)

// An Outcome says what came of an item, or in a dry run what would.
type Outcome string

// The outcomes.
const (
	Imported Outcome = "imported"
	Present  Outcome = "present"
	SetAside Outcome = "set_aside"
)

// A MovedItem is one line of a report.
type MovedItem struct {
	Kind    Kind    `json:"kind" enum:"provider,model,agent,channel,user,skill,memory,schedule,file"`
	Name    string  `json:"name" doc:"What the other program calls it."`
	As      string  `json:"as,omitempty" doc:"What Keel calls it."`
	Outcome Outcome `json:"outcome" enum:"imported,present,set_aside"`
	Count   int     `json:"count" doc:"1, except that the memories of one file share a line."`
	Note    string  `json:"note,omitempty" doc:"Why it is set aside, or what is left to do."`
}

func (item *MovedItem) note(sentence string) {
	item.Note = strings.TrimSpace(item.Note + " " + sentence)
}

// A MoveReport says what came of each item.
type MoveReport struct {
	Dir      string      `json:"dir"`
	DryRun   bool        `json:"dry_run"`
	Imported int         `json:"imported"`
	Present  int         `json:"present"`
	SetAside int         `json:"set_aside"`
	Items    []MovedItem `json:"items" nullable:"false"`
}

func (m *move) report() MoveReport {
	r := MoveReport{Dir: m.from.Dir, DryRun: m.dry, Items: []MovedItem{}}
	totals := map[Outcome]*int{Imported: &r.Imported, Present: &r.Present, SetAside: &r.SetAside}
	for _, item := range slices.Concat(m.items, m.aside) {
		item.Name, item.As, item.Note = m.redact(item.Name), m.redact(item.As), m.redact(item.Note)
		*totals[item.Outcome] += item.Count
		r.Items = append(r.Items, item)
	}
	return r
}

// redact hides the household's keys too, of which the vault knows none in a dry run.
func (m *move) redact(text string) string {
	const shortestKey = 8 // Servers that need none are given words such as "ollama".
	for _, key := range m.keys {
		if len(key) >= shortestKey {
			text = strings.ReplaceAll(text, key, "[redacted]")
		}
	}
	return m.Vault.Redact(text)
}
