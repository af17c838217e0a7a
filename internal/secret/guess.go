package secret

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

var (
	// secretWords end a word of a secret's name, as in PGPASSWORD or X-Api-Key.
	secretWords = []string{"key", "token", "secret", "password", "passwd", "passphrase", "credential", "credentials", "authorization", "cookie", "signature"}
	// shortWords count only on their own: BYPASS and OAUTH name no secret.
	shortWords = []string{"pass", "pwd", "pat", "auth", "sig"}
	// aboutWords end the name of something that is only about a secret.
	aboutWords = []string{"file", "path", "dir", "sock", "url", "uri", "endpoint", "host", "id", "name", "user", "username", "type", "method", "mode", "header", "store", "helper", "command"}
	// placeholders are what people give a server that wants no key.
	placeholders = []string{
		"ollama", "lm-studio", "lmstudio", "llama.cpp", "not-needed", "not-required", "no-key", "sk-no-key-required", "api-key", "apikey", "your-api-key",
		"anything", "placeholder", "changeme", "password", "secret", "unused", "default", "disabled", "enabled", "required", "undefined", "example", "postgres", "x-oauth-basic",
	}
)

// In returns the secrets in a setting: its value, if its name says that it is
// one, the credentials in a URL, and the secrets in a JSON object. Of a dotted
// name only the last part counts.
func In(name, value string) []string {
	found := append(credentials(name, value), inObject(value)...)
	if secretName(name[strings.LastIndex(name, ".")+1:]) && !placeholder(value) && !credentialsFile(name, value) {
		found = append(found, withoutScheme(value))
	}
	return found
}

// credentialsFile reports whether a setting only says where credentials are, as
// GOOGLE_APPLICATION_CREDENTIALS does. A password that looks like a path is still one.
func credentialsFile(name, value string) bool {
	return strings.HasSuffix(strings.ToLower(name), "credentials") && (strings.HasSuffix(value, ".json") || isPath(value))
}

// placeholder reports whether hiding a value would only mangle ordinary text.
func placeholder(value string) bool {
	value = strings.TrimSpace(value)
	return len(value) < 6 || slices.Contains(placeholders, strings.ReplaceAll(strings.ToLower(value), "_", "-"))
}

func secretName(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || slices.Contains(aboutWords, words[len(words)-1]) {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(shortWords, word) || slices.ContainsFunc(secretWords, func(end string) bool { return strings.HasSuffix(word, end) })
	})
}

// secretVariable asks more of a value than the config does, since nobody has
// said that it is a secret.
func secretVariable(name, value string) bool {
	ordinary := name == "PWD" || strings.HasPrefix(name, "GIT_CONFIG_KEY_")
	return !ordinary && secretName(name) && len(value) >= 8 && !placeholder(value) && !isPath(value)
}

// isPath looks at the disk, because a key in base64 may start with a slash.
func isPath(value string) bool {
	if !filepath.IsAbs(value) {
		return strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../")
	}
	for ; value != filepath.Dir(value); value = filepath.Dir(value) {
		if _, err := os.Lstat(value); err == nil {
			return true
		}
	}
	return false
}

// withoutScheme returns the secret part of a header such as "Bearer abc".
func withoutScheme(value string) string {
	if fields := strings.Fields(value); len(fields) == 2 && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(fields[0])) && !placeholder(fields[1]) {
		return fields[1]
	}
	return value
}

// credentials returns the secrets in a value, if it is a URL.
func credentials(name, value string) (found []string) {
	if !strings.Contains(value, "://") {
		if !strings.HasSuffix(strings.ToLower(name), "_proxy") {
			return nil
		}
		value = "http://" + value // A proxy may be written without.
	}
	address, err := url.Parse(value)
	if err != nil {
		return nil
	}
	const tokenLength = 20 // A user's name is shorter than a token in its place.
	if password, _ := address.User.Password(); !placeholder(password) {
		found = append(found, password)
	} else if user := address.User.Username(); len(user) >= tokenLength {
		found = append(found, user)
	}
	for name, values := range address.Query() {
		if secretName(name) && !placeholder(values[0]) {
			found = append(found, values[0])
		}
	}
	return found
}

// inObject returns the secrets in a value's members, if it is a JSON object.
func inObject(value string) (found []string) {
	var members map[string]json.RawMessage
	if !strings.HasPrefix(strings.TrimSpace(value), "{") || json.Unmarshal([]byte(value), &members) != nil {
		return nil
	}
	for name, member := range members {
		var text string
		if json.Unmarshal(member, &text) != nil {
			found = append(found, inObject(string(member))...)
		} else if text != "Bearer " { // As a reference to a missing token leaves it.
			found = append(found, In(name, text)...)
		}
	}
	return found
}
