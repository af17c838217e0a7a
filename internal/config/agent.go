package config

import (
	"cmp"

	"keel/internal/model"
)

// An Agent is one [agents.NAME] table. What it leaves out is as for all agents.
type Agent struct {
	Model    string         `toml:"model"`
	Thinking model.Thinking `toml:"thinking"`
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
