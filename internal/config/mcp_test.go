package config

import (
	"slices"
	"testing"

	"keel/internal/secret"
)

func TestKeysAreFoundInAServersArguments(t *testing.T) {
	for _, test := range []struct{ given, want []string }{
		{[]string{"--api-key", "c2VjcmV0LWtleQ=="}, []string{"--api-key", "secret:K"}},
		{[]string{"--api-key=c2VjcmV0LWtleQ=="}, []string{"--api-key=${secret:K}"}},
		{[]string{"--auth", "me:hunter22"}, []string{"--auth", "secret:K"}},
		{[]string{"-e", "TOKEN=abc123456"}, []string{"-e", "TOKEN=${secret:K}"}},
		{[]string{"--env=TOKEN=abc123456"}, []string{"--env=TOKEN=${secret:K}"}},
		{[]string{"--header", "Authorization: Bearer abc123456"}, []string{"--header", "Authorization: ${secret:K}"}},
		{[]string{"--header", "Authorization:Bearer abc123456"}, []string{"--header", "Authorization:${secret:K}"}},
		{[]string{"-H", "X-Api-Key:abc123456=="}, []string{"-H", "X-Api-Key:${secret:K}"}},
		{[]string{"--header=X-Api-Key:abc123456"}, []string{"--header=X-Api-Key:${secret:K}"}},
		{[]string{"--headers", "Authorization", "Bearer abc123456"}, []string{"--headers", "Authorization", "secret:K"}},
		{[]string{"postgres://me:hunter22@db/a?b=c"}, []string{"secret:K"}},
		{[]string{"run", "auth:v1.2.3", "--header", "secret:MY_HEADER"}, []string{"run", "auth:v1.2.3", "--header", "secret:MY_HEADER"}},
	} {
		got := MCPServer{Command: append([]string{"program"}, test.given...)}.Rewrite(func(label, value string) string {
			if !Refers(value) && len(secret.In(label, value)) > 0 {
				return "secret:K"
			}
			return value
		}).Command[1:]
		if !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.given, got, test.want)
		}
	}
}

func TestAServersReferencesCount(t *testing.T) {
	s, _ := openText(t, `[mcp.a]
command = ["program", "--token=${secret:a.token}"]
env = { KEY = "secret:a.key", OTHER = "env:a.other" }
[channels.feishu]
app_id = "secret:feishu.id"`)
	for name, want := range map[string]bool{"a.token": true, "a.key": true, "feishu.id": true, "a.other": false, "a.t": false} {
		if got := s.RefersTo(name); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestOnlyADatabaseURLWithAPasswordIsAKey(t *testing.T) {
	for url, want := range map[string]bool{"postgres://keel:hunter2hunter2@db/keel": true, "postgres://keel@db/keel": false, "secret:database.url": false, "": false} {
		if got := (Config{Database: Database{URL: url}}).holdsKey(); got != want {
			t.Errorf("%q: got %v, want %v", url, got, want)
		}
	}
}

func TestAMissingTokenDoesNotMakeItsSchemeASecret(t *testing.T) {
	s, _ := openText(t, `[mcp.a]
url = "https://example.com"
headers = { Authorization = "Bearer ${secret:missing}", X-Api-Key = "abc123456" }`)
	var found []string
	for name, value := range s.Sensitive {
		found = append(found, secret.In(name, value)...)
	}
	if slices.Contains(found, "Bearer ") || !slices.Contains(found, "abc123456") {
		t.Errorf("the secrets are %q", found)
	}
}
