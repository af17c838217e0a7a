package config

import (
	"net/url"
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
		for _, name := range namedIn(value, "secret:") {
			needed[name] = saved[name]
		}
		if !k.isSecret(value, vault) {
			return value
		}
		if !k.takesReference() && !k.isKey(value) {
			return maskedInPlace(value)
		}
		name := strings.Join(k, ".")
		for n := 2; saved[name]+needed[name] != ""; n++ { // The items of a list have one key.
			name = strings.Join(k, ".") + "." + strconv.Itoa(n)
		}
		needed[name] = value
		return "secret:" + name
	})
	return vault.Redact(withoutOldKeys(edit(text.body, before, after.(tree)))), needed
}

// takesReference reports whether "secret:NAME" may stand for a value that need not be a key, as a header or an argument.
func (k key) takesReference() bool {
	return k[0] == "mcp" || k[0] == "providers" && k[2] == "headers"
}

// maskedInPlace stands for a value that cannot be a reference. An address stays one, or else the config would be refused.
func maskedInPlace(value string) string {
	if address, err := url.Parse(value); err == nil && address.Host != "" {
		return address.Scheme + "://" + address.Host + "/" + Mask
	}
	return Mask
}

// withoutOldKeys masks those that have been commented out.
func withoutOldKeys(text string) string {
	const quoted = `"[^"]*"|'[^']*'`
	comments, values := regexp.MustCompile(`#.*`), regexp.MustCompile(quoted)
	settings := regexp.MustCompile(`([\w.-]+)["']?\s*=\s*(\[.*|` + quoted + `)`)
	return comments.ReplaceAllStringFunc(text, func(comment string) string {
		for _, setting := range settings.FindAllStringSubmatch(comment, -1) {
			name := strings.TrimSuffix(setting[1], "s") // As in api_keys.
			for _, value := range values.FindAllString(setting[2], -1) {
				if value = value[1 : len(value)-1]; !Refers(value) && len(secret.In(setting[1], value))+len(secret.In(name, value)) > 0 {
					comment = strings.ReplaceAll(comment, value, Mask)
				}
			}
		}
		return comment
	})
}
