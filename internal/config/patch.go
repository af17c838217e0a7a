package config

import (
	"crypto/rand"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/secret"
)

// Mask stands in for a value that is a secret, or holds one.
const Mask = "********"

// Masked returns the settings as the file has them, with [Mask] for each secret.
func (s *Store) Masked(vault *secret.Vault) map[string]any {
	return masked(nil, treeOf(s.Config()), vault).(tree)
}

func masked(k key, value any, vault *secret.Vault) any {
	return mapText(k, value, func(k key, text string) string {
		if k.isSecret(text, vault) {
			return Mask
		}
		return text
	})
}

// mapText returns a copy of a value with each string in it replaced.
func mapText(k key, value any, replace func(key, string) string) any {
	switch value := value.(type) {
	case string:
		return replace(k, value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = mapText(k, item, replace)
		}
		return items
	case tree:
		members := tree{}
		for name, member := range value {
			members[name] = mapText(k.child(name), member, replace)
		}
		return members
	}
	return value
}

func (k key) last() string { return k[len(k)-1] }

func isReference(text string) bool {
	return strings.HasPrefix(text, "env:") || strings.HasPrefix(text, "secret:")
}

// isSecret reports whether text is a secret, or holds one.
func (k key) isSecret(text string, vault *secret.Vault) bool {
	return !isReference(text) && (k.isKey(text) || len(secret.In(k.last(), text)) > 0 || vault.Redact(text) != text)
}

// isKey reports whether text is a credential that "secret:NAME" could stand for.
func (k key) isKey(text string) bool {
	if !slices.Contains([]string{"providers", "mcp", "channels", "web", "database"}, k[0]) || isBlank(text) || Refers(text) {
		return false
	}
	switch k[0] {
	case "database":
		return true
	case "channels":
		_, is := Channel{}.credentials()[k.last()]
		return is
	}
	return k.last() == "api_key" || k.last() == "api_keys" || !strings.HasSuffix(k.last(), "url") && k.last() != "command" && len(secret.In(k.last(), text)) > 0
}

// A Patch is a JSON merge patch (RFC 7396) of config.toml, as encoding/json decodes it.
type Patch struct {
	Changes map[string]any
	// ConfirmFull lets it put new sessions in the mode full.
	ConfirmFull bool
	// Vault is the one that masked what the patch may be sending back.
	Vault *secret.Vault
}

// Apply saves a patch, as [Store.Update] does a change. A masked value that is
// sent back stays as it is, and a new key goes to secrets.toml.
func (s *Store) Apply(p Patch) error {
	return s.Change(func(c *Config) error {
		keys := secrets{}
		patched, err := p.merge(nil, treeOf(*c), p.Changes, keys)
		var next Config
		if err == nil {
			listLoneEngines(patched.(tree))
			next, err = configOf(patched.(tree))
		}
		if err == nil && !p.ConfirmFull {
			err = next.CheckNoNewFull(*c)
		}
		if err != nil {
			return fault.Invalid.Mark(err)
		}
		if *c = next; len(keys) == 0 {
			return nil
		}
		return s.SetSecrets(keys) // First, so that the config never refers to what is not there.
	})
}

// merge returns old as patch changes it, and adds to keys those that it moves out.
func (p Patch) merge(k key, old, patch any, keys secrets) (_ any, err error) {
	changes, isTable := patch.(tree)
	if !isTable {
		shown := masked(k, old, p.Vault)
		if patch = wholeNumbers(patch); reflect.DeepEqual(patch, old) || reflect.DeepEqual(patch, shown) {
			return old, nil
		}
		patch = unmaskItems(patch, shown, old)
		return mapText(k, patch, func(k key, text string) string {
			if text == Mask || strings.Contains(text, Mask) && !reflect.DeepEqual(shown, old) {
				err = lang.Errorf("%s holds %s in place of a value; send the value itself, or edit config.toml", k, Mask)
			} else if name := strings.Join(k, "."); k.isKey(text) && (text == patch || k.last() == "api_keys") {
				if text != patch { // It is one of a list, whose order may change.
					name += "." + strings.ToLower(rand.Text()[:6])
				}
				keys[name] = text
				return "secret:" + name
			}
			return text
		}), err
	}
	merged := tree{}
	if table, ok := old.(tree); ok {
		maps.Copy(merged, table)
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if changes[name] == nil {
			delete(merged, name)
		} else if merged[name], err = p.merge(k.child(name), merged[name], changes[name], keys); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

// unmaskItems gives a list back the masked items that it has kept as they were
// shown. Of several that look alike, all must be kept, or none can be told.
func unmaskItems(patch, shown, old any) any {
	items, isList := patch.([]any)
	shownItems, wasList := shown.([]any)
	if !isList || !wasList {
		return patch
	}
	restored := slices.Clone(items)
	for _, item := range shownItems {
		if from, to := placesOf(item, shownItems), placesOf(item, items); len(from) == len(to) {
			for i := range from {
				restored[to[i]] = old.([]any)[from[i]]
			}
		}
	}
	return restored
}

func placesOf(item any, list []any) (places []int) {
	for i, other := range list {
		if reflect.DeepEqual(item, other) {
			places = append(places, i)
		}
	}
	return places
}

// wholeNumbers makes integers of the numbers that are, since JSON has no such type.
func wholeNumbers(value any) any {
	switch value := value.(type) {
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return int64(value)
		}
	case []any:
		for i, item := range value {
			value[i] = wholeNumbers(item)
		}
	case tree:
		for name, member := range value {
			value[name] = wholeNumbers(member)
		}
	}
	return value
}

// configOf reads a tree as it would a file, so that both are held to the same rules.
func configOf(t tree) (Config, error) {
	if err := checkShape(nil, t, reflect.TypeFor[Config]()); err != nil {
		return Config{}, err
	}
	var text strings.Builder
	for name, value := range t {
		text.WriteString(spellPair(key{name}, value) + "\n")
	}
	return decode[Config](text.String())
}

// CheckNoNewFull refuses a config that puts sessions in the mode full which were not before.
func (c Config) CheckNoNewFull(before Config) error {
	for _, agent := range append([]string{"", permission.DefaultAgent}, slices.Sorted(maps.Keys(c.Agents))...) {
		if c.PermissionsOf(agent).Mode == permission.Full && before.PermissionsOf(agent).Mode != permission.Full {
			remedy := "keel config set permissions.mode full"
			if agent != "" {
				remedy = "keel agent edit " + agent + " --mode full"
			}
			return fault.Invalid.Mark(lang.Errorf("In full mode the agent runs commands outside the sandbox and never asks. To go ahead, run `%s` first, or send confirm_full to the API.", remedy))
		}
	}
	return nil
}
