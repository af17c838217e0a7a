package movein

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"keel/internal/channel"
	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/secret"
)

func (m *move) channels(ctx context.Context) {
	for _, a := range m.accounts {
		m.once(ctx, entryOf(Channel, a.id), a.id, func(item *MovedItem) error { return m.channel(a, item) })
	}
}

// channel adds an account switched off, since two programs cannot answer for one bot.
func (m *move) channel(a account, item *MovedItem) (err error) {
	platform, err := m.platformOf(a)
	if err != nil {
		return err
	}
	table := config.Channel{Type: platform.Type, Disabled: true, BaseURL: a.address, Groups: a.groups}
	if table.Agent, err = m.agentFor(a.agent); err != nil {
		return err
	} else if table.Agent == permission.DefaultAgent {
		table.Agent = ""
	}
	item.note(lang.T("It is switched off. Stop %s before you switch it on.", m.from.Title))
	admit(&table, a.people, item)
	needed := platform.Keys
	if platform.Login != nil { // What a login gives is not a key to hand over.
		needed = nil
		item.note(lang.T("Then log in to it again."))
	}
	for _, setting := range needed {
		if key := a.keys[setting]; key.value+key.variable == "" {
			return cmp.Or(key.problem, lang.Errorf("Its %s is not in the data directory.", setting))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.settings.Channels)) {
		other := m.settings.Channels[name]
		if cmp.Or(other.Type, name) == table.Type && !slices.ContainsFunc(needed, func(setting string) bool { return !m.means(*other.Keys()[setting], a.keys[setting]) }) &&
			(needed != nil || other.Token == "" && other.Owner == table.Owner) {
			item.As, item.Outcome, item.Note = name, Present, ""
			return nil
		}
	}
	item.As = firstOf(m.names(a.id), func(name string) bool {
		_, taken := m.settings.Channels[name]
		return !taken
	})
	ring := keyring{}
	for _, setting := range needed {
		if key := a.keys[setting]; setting == "app_id" && key.variable == "" {
			table.AppID = key.value
		} else {
			*table.Keys()[setting] = m.refer(ring, "channels."+item.As+"."+setting, key, item)
		}
	}
	return m.configure(ring, func(c *config.Config) { c.Channels = plus(c.Channels, item.As, table) })
}

func (m *move) platformOf(a account) (channel.Platform, error) {
	name := cmp.Or(map[string]string{"weixin": "wechat", "openclaw-weixin": "wechat", "qqbot": "qq"}[a.platform], a.platform)
	platforms := m.Platforms()
	i := slices.IndexFunc(platforms, func(p channel.Platform) bool { return p.Type == name })
	switch {
	case i < 0:
		return channel.Platform{}, lang.Errorf("Keel has no channel for %.40s.", name)
	case len(secret.In("base_url", a.address)) > 0:
		return channel.Platform{}, keyInAddress()
	}
	return platforms[i], nil
}

// admit lets in the people of an allow-list. One who was alone on it is the owner; of several, nobody is guessed to be.
func admit(table *config.Channel, people []string, item *MovedItem) {
	var unknown []string
	for _, written := range people {
		id, _, _ := strings.Cut(written, "|") // Whose other half is a user name.
		id = id[strings.LastIndex(id, ":")+1:]
		if id == "*" || strings.HasPrefix(id, "@") || table.Type == "telegram" && strings.Trim(id, "0123456789") != "" {
			unknown = append(unknown, written)
		} else if id != "" && !slices.Contains(table.Allow, id) {
			table.Allow = append(table.Allow, id)
		}
	}
	if len(table.Allow) == 1 && len(unknown) == 0 {
		table.Owner, table.Allow = table.Allow[0], nil
		item.note(lang.T("Its owner is %s, who alone was allowed.", table.Owner))
	} else if len(table.Allow) > 0 {
		item.note(lang.T("All who were allowed are guests, so name its owner in its settings."))
	}
	if len(unknown) > 0 {
		item.note(lang.T("Keel lets people in by id, so these must pair: %s.", strings.Join(unknown, ", ")))
	}
}
