package config

import (
	"cmp"
	"maps"
	"slices"
)

// Routes name the models for work other than the conversation.
type Routes struct {
	// Vision answers questions about images, for a model that cannot see them.
	Vision []string `toml:"vision"`
	// Image makes and edits pictures.
	Image []string `toml:"image"`
	// Transcription turns speech into text, and Speech text into speech.
	Transcription []string `toml:"transcription"`
	Speech        []string `toml:"speech"`
	// Voices holds the voice of each engine of speech that is not to have its usual one.
	Voices map[string]string `toml:"voices"`
	// Helper writes titles and summaries. A cheap one will do.
	Helper string `toml:"helper"`
	// Embeddings lets a search go by meaning too. It is sent every message that can be searched.
	Embeddings string `toml:"embeddings"`
}

// Engines returns, by key, the routes that are lists of models to try in order.
func (r Routes) Engines() map[string][]string {
	return map[string][]string{"vision": r.Vision, "image": r.Image, "transcription": r.Transcription, "speech": r.Speech}
}

func (c Config) validateRoutes() error {
	err := cmp.Or(c.validateModel(key{"routes", "helper"}, c.Routes.Helper), c.validateModel(key{"routes", "embeddings"}, c.Routes.Embeddings))
	engines := c.Routes.Engines()
	for _, route := range slices.Sorted(maps.Keys(engines)) {
		for _, name := range engines[route] {
			err = cmp.Or(err, c.requireModel(key{"routes", route}, name))
		}
	}
	return err
}

// listLoneEngines makes a list of each engine that a file gives as one string, and reports whether it had any.
func listLoneEngines(file tree) (changed bool) {
	routes, _ := file["routes"].(tree)
	for route := range (Routes{}).Engines() {
		if name, lone := routes[route].(string); lone {
			if routes[route], changed = []any{name}, true; name == "" {
				delete(routes, route)
			}
		}
	}
	return changed
}
