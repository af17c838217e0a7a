package movein

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"

	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/model/provider"
	"keel/internal/secret"
)

func (m *move) providers(ctx context.Context) {
	for _, s := range m.services {
		m.once(ctx, entryOf(Provider, s.id), s.name, func(item *MovedItem) error { return m.provider(s, item) })
	}
}

func (m *move) provider(s service, item *MovedItem) error {
	keys := slices.DeleteFunc(slices.Clone(s.keys), func(key credential) bool { return key.problem != nil })
	table, err := s.table()
	switch {
	case err != nil:
		return err
	case len(keys) == 0 && len(s.keys) > 0:
		return s.keys[0].problem
	case len(keys) == 0:
		item.note(lang.T("It has no key."))
	}
	for _, name := range slices.Sorted(maps.Keys(m.settings.Providers)) {
		if other := m.settings.Providers[name]; addressOf(name, other) == addressOf("", table) && m.means(other.APIKey, cmp.Or(keys...)) {
			item.As, item.Outcome, item.Note = name, Present, ""
			return nil
		}
	}
	item.As = firstOf(m.names(s.name), func(name string) bool { return m.freeForProvider(name, table) })
	ring, prefix := keyring{}, "providers."+item.As+"."
	for i, key := range keys {
		if i == 0 {
			table.APIKey = m.refer(ring, prefix+"api_key", key, item)
		} else {
			table.APIKeys = append(table.APIKeys, m.refer(ring, fmt.Sprint(prefix, "api_keys.", i), key, item))
		}
	}
	for header, value := range s.headers {
		if len(secret.In(header, value)) > 0 {
			value = m.refer(ring, prefix+"headers."+header, credential{value: value}, item)
		}
		table.Headers = plus(table.Headers, header, value)
	}
	return m.configure(ring, func(c *config.Config) { c.Providers = plus(c.Providers, item.As, table) })
}

// table returns a service's settings, without its keys.
func (s service) table() (provider.Settings, error) {
	table := provider.Settings{API: s.api, BaseURL: s.address}
	preset, known := presetNamed(s.preset)
	switch {
	case len(secret.In("base_url", s.address)) > 0:
		return table, keyInAddress()
	case s.address == "" && !known:
		return table, lang.Errorf("Keel does not know its address. Add it to Keel by hand.")
	case s.address == "" || preset.Local:
		table.Preset = preset.Name
	}
	return table, nil
}

func presetNamed(name string) (provider.Preset, bool) { return provider.Settings{}.PresetFor(name) }

func addressOf(name string, table provider.Settings) string {
	preset, _ := table.PresetFor(name)
	return cmp.Or(table.BaseURL, preset.BaseURL)
}

// freeForProvider reports whether a table can take a name. A preset's may be in use with no table,
// so it is free only for the preset's own service, and only if the environment has no key for that.
func (m *move) freeForProvider(name string, table provider.Settings) bool {
	if _, taken := m.settings.Providers[name]; taken || name == provider.FromEnv {
		return false
	}
	preset, known := presetNamed(name)
	ours, _ := table.PresetFor("")
	return !known || ours.Name == name && hostOf(preset.BaseURL) == hostOf(addressOf("", table)) && os.Getenv(preset.KeyEnv) == ""
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return ""
}

// modelFor returns a model as Keel names it.
func (m *move) modelFor(c choice) (string, error) {
	name := m.ledger[entryOf(Provider, c.service)]
	if _, there := m.settings.Providers[name]; !there {
		return "", lang.Errorf("The provider of the model %.100s is not in Keel.", c.model)
	}
	return name + "/" + c.model, nil
}

func (m *move) defaultModel(ctx context.Context) {
	if m.model.model == "" {
		return
	}
	m.once(ctx, entryOf(Model, ""), m.model.model, func(item *MovedItem) (err error) {
		item.As, err = m.modelFor(m.model)
		switch own := m.Config.DefaultModel(); {
		case err != nil:
			return err
		case own == item.As:
			item.Outcome = Present
			return nil
		case own != "":
			return lang.Errorf("Keel keeps its default model. To change it, run `keel config set model %s`.", item.As)
		}
		return m.configure(nil, func(c *config.Config) { c.Model = cmp.Or(c.Model, item.As) })
	})
}
