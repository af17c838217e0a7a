package config

import (
	"slices"
	"strings"

	"keel/internal/model/provider"
)

// Variables names those of the environment that a provider's key may be in, or that the settings refer to.
func (s *Store) Variables() (names []string) {
	for _, preset := range provider.Presets() {
		names = append(names, preset.KeyEnv)
	}
	return append(names, s.Config().named("env:")...)
}

// RefersTo reports whether the config says "secret:NAME".
func (s *Store) RefersTo(name string) bool { return slices.Contains(s.Config().named("secret:"), name) }

// named is [namedIn] for all of the settings.
func (c Config) named(prefix string) (names []string) {
	mapText(nil, treeOf(c), func(_ key, value string) string {
		names = append(names, namedIn(value, prefix)...)
		return value
	})
	return names
}

// namedIn returns what a value refers to after "env:" or "secret:", as a whole or in its parts.
func namedIn(value, prefix string) (names []string) {
	references := []string{value}
	for _, embedded := range embeddedReference().FindAllString(value, -1) {
		references = append(references, strings.Trim(embedded, "${}"))
	}
	for _, reference := range references {
		if name, is := strings.CutPrefix(reference, prefix); is {
			names = append(names, name)
		}
	}
	return names
}
