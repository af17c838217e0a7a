package config

import (
	"cmp"
	"slices"
	"strings"

	"keel/internal/lang"
)

// A Primer is what the owner puts before every conversation.
type Primer struct {
	Sections []PrimerSection `toml:"sections" json:"sections,omitempty"`
	History  []PrimerExample `toml:"history" empty:"kept" json:"history,omitzero" doc:"An agent's replaces the global one, even when empty."`
	// IncludeSubagents gives it to sessions that are not conversations too.
	IncludeSubagents *bool `toml:"include_subagents" json:"include_subagents,omitempty"`
}

// A PrimerSection is a part of the system prompt.
type PrimerSection struct {
	Name    string `toml:"name" json:"name" doc:"An agent's section replaces the global one of its name."`
	Order   int    `toml:"order" json:"order,omitempty" doc:"The lowest comes first."`
	Text    string `toml:"text" json:"text,omitempty"`
	Enabled *bool  `toml:"enabled" json:"enabled,omitempty" doc:"Absent means true."`
}

// A PrimerExample is an exchange that the model is shown as if it had taken place.
type PrimerExample struct {
	User      string `toml:"user" json:"user"`
	Assistant string `toml:"assistant" json:"assistant"`
	Enabled   *bool  `toml:"enabled" json:"enabled,omitempty" doc:"Absent means true."`
}

// PrimerOf returns the primer in force for an agent: its own laid over the
// global one, in order, and without what is switched off.
func (c Config) PrimerOf(agent string) Primer {
	own := c.Agents[agent].Primer
	sections := slices.Clone(c.Primer.Sections)
	for _, section := range own.Sections {
		if i := slices.IndexFunc(sections, section.sameName); i >= 0 {
			sections[i] = section
		} else {
			sections = append(sections, section)
		}
	}
	slices.SortStableFunc(sections, func(a, b PrimerSection) int { return cmp.Compare(a.Order, b.Order) })
	if own.History == nil {
		own.History = c.Primer.History
	}
	return Primer{
		Sections:         slices.DeleteFunc(sections, func(s PrimerSection) bool { return isOff(s.Enabled) }),
		History:          slices.DeleteFunc(slices.Clone(own.History), func(e PrimerExample) bool { return isOff(e.Enabled) }),
		IncludeSubagents: cmp.Or(own.IncludeSubagents, c.Primer.IncludeSubagents, new(false)),
	}
}

func (s PrimerSection) sameName(other PrimerSection) bool { return s.Name == other.Name }

func isOff(enabled *bool) bool { return enabled != nil && !*enabled }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func (p Primer) validate(table key) error {
	for i, section := range p.Sections {
		if k := table.child("sections"); isBlank(section.Name) || slices.ContainsFunc(p.Sections[:i], section.sameName) {
			return k.blame(lang.Errorf("section %d of %s needs a name of its own", i+1, k))
		}
	}
	for i, example := range p.History {
		if k := table.child("history"); isBlank(example.User) || isBlank(example.Assistant) {
			return k.blame(lang.Errorf("example %d of %s needs text for both user and assistant, since providers refuse an empty message", i+1, k))
		}
	}
	return nil
}
