package prompt

import (
	_ "embed"
	"slices"
	"strings"

	"keel/internal/model"
)

// Base is what every agent is told first.
//
//go:embed system.txt
var Base string

// A Brief is what a model is told before the history. Its JSON is a storage format.
type Brief struct {
	// Sections make the system prompt, in order.
	Sections []Section `json:"sections" nullable:"false"`
	// Examples are sent as real messages, and are no part of the history.
	Examples []Example `json:"examples,omitempty" nullable:"false"`
}

// A Section is one part of a system prompt. Its name is for people.
type Section struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// An Example is an exchange that a primer shows the model.
type Example struct {
	User      string `json:"user" toml:"user"`
	Assistant string `json:"assistant" toml:"assistant"`
}

// System returns the system prompt.
func (b Brief) System() string {
	var texts []string
	for _, section := range b.Sections {
		if text := strings.TrimSpace(section.Text); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

func (b Brief) messages() (messages []*model.Message) {
	for _, example := range b.Examples {
		messages = append(messages, forUser(example.User), forAssistant(example.Assistant))
	}
	return messages
}

func (b Brief) equal(other Brief) bool {
	return slices.Equal(b.Sections, other.Sections) && slices.Equal(b.Examples, other.Examples)
}
