package config

import (
	"strings"

	"keel/internal/model/provider"
)

// Variables names those of the environment that a provider's key may be in, or that the settings refer to.
func (s *Store) Variables() (names []string) {
	for _, preset := range provider.Presets() {
		names = append(names, preset.KeyEnv)
	}
	mapText(nil, treeOf(s.Config()), func(_ key, value string) string {
		names = append(names, namedIn(value, "env:")...)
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
