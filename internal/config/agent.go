package config

import (
	"cmp"

	"keel/internal/model"
)

// An Agent is one [agents.NAME] table. What it leaves out is as for all agents.
type Agent struct {
	// Name is for display. The table's own name is what commands and sessions use.
	Name string `toml:"name"`
	// Avatar is an emoji, or the name of an image in the agent's folder.
	Avatar      string         `toml:"avatar"`
	Description string         `toml:"description"`
	Model       string         `toml:"model"`
	Thinking    model.Thinking `toml:"thinking"`
	// Tools names core tools and groups, and Skills names skills. For both, nil
	// means all, and empty means none.
	Tools  []string `toml:"tools" empty:"kept"`
	Skills []string `toml:"skills" empty:"kept"`
}

// Choice returns the agent's own model and thinking level.
func (a Agent) Choice() model.Choice { return model.Choice{Model: a.Model, Thinking: a.Thinking} }

func (c Config) validateAgents() error { return nil }

// Routes name the models for work other than the conversation.
type Routes struct {
	// Vision answers messages with images, when the session's model cannot see them.
	Vision string `toml:"vision"`
	// Helper writes titles and summaries. A cheap one will do.
	Helper string `toml:"helper"`
}

func (c Config) validateRoutes() error {
	return cmp.Or(c.validateModel(key{"routes", "vision"}, c.Routes.Vision), c.validateModel(key{"routes", "helper"}, c.Routes.Helper))
}
