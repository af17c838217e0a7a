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
		for _, reference := range append(embeddedReference().FindAllString(value, -1), value) {
			if name, is := strings.CutPrefix(strings.Trim(reference, "${}"), "env:"); is {
				names = append(names, name)
			}
		}
		return value
	})
	return names
}
