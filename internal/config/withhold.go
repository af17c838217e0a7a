package config

import (
	"regexp"
	"strconv"
	"strings"

	"keel/internal/secret"
)

// WithoutSecrets returns config.toml with a reference in place of each value that is a secret
// or holds one. It gives the secrets that it then refers to, by name.
func (s *Store) WithoutSecrets(vault *secret.Vault) (string, map[string]string) {
	text, settings, err := s.config.read()
	if err != nil { // What is in force is the last that was good.
		settings = s.Config()
		text.body = edit("", nil, treeOf(settings))
	}
	saved, needed := s.Secrets(), map[string]string{}
	before := treeOf(settings)
	after := mapText(nil, before, func(k key, value string) string {
		if name, refers := strings.CutPrefix(value, "secret:"); refers {
			needed[name] = saved[name]
		}
		if !k.isSecret(value, vault) {
			return value
		}
		name := strings.Join(k, ".")
		for n := 2; saved[name] != ""; n++ {
			name = strings.Join(k, ".") + "." + strconv.Itoa(n)
		}
		if k[0] == "providers" || k[0] == "mcp" || k.isKey(value) {
			needed[name] = value
			return "secret:" + name
		}
		return Mask
	})
	return vault.Redact(withoutOldKeys(edit(text.body, before, after.(tree)))), needed
}

// withoutOldKeys masks those that have been commented out.
func withoutOldKeys(text string) string {
	setting := regexp.MustCompile(`#[ \t]*([\w.-]+)[ \t]*=[ \t]*["'](.*)["']`)
	return setting.ReplaceAllStringFunc(text, func(comment string) string {
		parts := setting.FindStringSubmatch(comment)
		if isReference(parts[2]) || len(secret.In(parts[1], parts[2])) == 0 {
			return comment
		}
		return strings.Replace(comment, parts[2], Mask, 1)
	})
}
