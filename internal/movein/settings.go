package movein

import (
	"cmp"
	"maps"
	"strings"

	"keel/internal/config"
	"keel/internal/lang"
)

// A keyring holds the secrets that a table is about to refer to.
type keyring map[string]string

// refer returns what stands for a key in config.toml. A secret that is there already is never replaced.
func (m *move) refer(ring keyring, name string, key credential, item *MovedItem) string {
	if key.variable != "" {
		item.note(lang.T("Keel must be started with the variable %s.", key.variable))
		return "env:" + key.variable
	}
	for cmp.Or(ring[name], m.secrets[name], key.value) != key.value {
		name += "+"
	}
	ring[name] = key.value
	return "secret:" + name
}

// configure changes the config, once the secrets that it will refer to are saved.
func (m *move) configure(ring keyring, change func(*config.Config)) error {
	next := m.settings
	change(&next)
	if err := next.Check(); err != nil {
		return err
	}
	err := m.do(func() error {
		for name, value := range ring {
			if err := m.Config.SetSecret(name, value); err != nil {
				return err
			}
		}
		return m.Config.Update(change)
	})
	if err == nil {
		m.settings = next
		maps.Copy(m.secrets, ring)
	}
	return err
}

// plus returns a copy of some tables with one more, unless its name has been taken meanwhile.
func plus[Table any](tables map[string]Table, name string, table Table) map[string]Table {
	all := map[string]Table{name: table}
	maps.Copy(all, tables)
	return all
}

// means reports whether a setting in Keel's config stands for a key.
func (m *move) means(written string, key credential) bool {
	if name, refers := strings.CutPrefix(written, "secret:"); refers {
		return key.value != "" && m.secrets[name] == key.value
	}
	return written == key.value && key.variable == "" || written == "env:"+key.variable
}

func keyInAddress() error {
	return lang.Errorf("Its address holds a key, which must not go into config.toml. Add it to Keel by hand.")
}
