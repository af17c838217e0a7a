package secret_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keel/internal/secret"
)

const key = "sk-9fQ2/x7+Lm\"<4 Zp?~Vb81"

func vaultOf(stored, settings map[string]string) *secret.Vault {
	return secret.New(func() int { return 0 }, secret.Sources{Stored: func() map[string]string { return stored }, Settings: maps.All(settings)})
}

func TestEveryFormIsRedacted(t *testing.T) {
	long := strings.Repeat("0aZ9-Qx7", 5) + strings.Repeat("Lm3_pR", 20)
	vault := vaultOf(map[string]string{"K": key, "LONG": long, "PEM": "-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nAQ==\n-----END KEY-----"}, nil)
	inJSON, _ := json.Marshal(key)
	encoded := base64.StdEncoding.EncodeToString([]byte(long))
	for text, want := range map[string]string{
		"a " + key + " b" + key:                        "a [secret:K] b[secret:K]",
		string(inJSON):                                 `"[secret:K]"`,
		"?k=" + url.QueryEscape(key):                   "?k=[secret:K]",
		hex.EncodeToString([]byte(key)):                "[secret:K]",
		base64.StdEncoding.EncodeToString([]byte(key)): "[secret:K]",
		encoded[:76] + "\n" + encoded[76:152]:          "[secret:LONG]\n[secret:LONG]",
		"2: MIIEvQIBADANBgkqhkiG9w0B":                  "2: [secret:PEM]",
		"-----BEGIN KEY----- AQ==":                     "-----BEGIN KEY----- AQ==",
	} {
		if got := vault.Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
	for _, before := range []string{"", "a", "a:", "me:"} {
		for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			got := vault.Redact(alphabet.EncodeToString([]byte(before + key + "\n")))
			if rest := strings.Replace(got, "[secret:K]", "", 1); len(rest) > 10 {
				t.Errorf("after %q, base64 gives %q", before, got)
			}
		}
	}
}

func TestWhatCountsAsASecret(t *testing.T) {
	dir := t.TempDir()
	for name, value := range map[string]string{
		"GH_TOKEN": "ghp_0123456789", "PGPASSWORD": "/tr0ub4dor/3", "https_proxy": "me:pr0xy%21pass@proxy.test:8080",
		"SSH_KEY": dir + "/id", "TOKEN_FILE": "tokens.json", "MAX_TOKENS": "10000000", "A_KEY": "not-needed", "CONTACT": "mailto:somebody@a.test", "KEYBOARD": "us-international",
	} {
		t.Setenv(name, value)
	}
	vault := vaultOf(map[string]string{"local": "ollama"}, map[string]string{
		"a.api_key": "k", "a.Authorization": "Bearer abc123xyz", "a.X-Title": "My own agent", "a.base_url": "https://u:s3cr3tpw@a.test/v1?key=AIza12345&v=20270101",
	})
	const hidden = "ghp_0123456789 /tr0ub4dor/3 pr0xy!pass abc123xyz s3cr3tpw AIza12345"
	if got, want := vault.Redact(hidden), "[secret:GH_TOKEN] [secret:PGPASSWORD] [secret:https_proxy] [secret:a.Authorization] [secret:a.base_url] [secret:a.base_url]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	plain := dir + "/id tokens.json 10000000 not-needed us-international ollama k My own agent 20270101 somebody@a.test"
	if got := vault.Redact(plain); got != plain {
		t.Errorf("ordinary text became %q", got)
	}
}

func TestReplacedValuesStayHidden(t *testing.T) {
	version, stored := 0, map[string]string{"K": "first-value"}
	vault := secret.New(func() int { return version }, secret.Sources{Stored: func() map[string]string { return stored }, Settings: maps.All(map[string]string{})})
	vault.Remember()
	for _, value := range []string{"second-value", "third-value"} {
		version, stored = version+1, map[string]string{"K": value}
		if got := vault.Redact("first-value second-value " + value); got != "[secret:K] [secret:K] [secret:K]" {
			t.Errorf("got %q", got)
		}
	}
}

func TestLend(t *testing.T) {
	t.Setenv("PIN", "4711")
	t.Setenv("test", "shadowed")
	t.Setenv("KEEL_TOKEN", "the-api-token")
	vault := vaultOf(map[string]string{"test": "test"}, nil)
	if got := vault.Redact("4711 test"); got != "4711 test" {
		t.Errorf("before lending: %q", got)
	}
	for name, want := range map[string]string{"PIN": "4711", "test": "test"} {
		if got, err := vault.Lend(name); got != want || err != nil {
			t.Errorf("Lend(%q) = %q, %v", name, got, err)
		}
	}
	if got := vault.Redact(vault.Redact("4711 test")); got != "[secret:PIN] [secret:test]" {
		t.Errorf("after lending: %q", got)
	}
	if value, err := vault.Lend("KEEL_TOKEN"); err == nil {
		t.Errorf("the token was lent: %q", value)
	}
	if _, err := vault.Lend("ABSENT"); err == nil || !strings.Contains(err.Error(), `["test"]`) || !strings.Contains(err.Error(), "keel secret set") {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestStreamEqualsRedactHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[xy]{6,9}`), 3, 3).Draw(t, "secrets")
		vault := vaultOf(map[string]string{"A": secrets[0], "B": secrets[1], "C": secrets[2]}, nil)
		chunks := rapid.SliceOf(rapid.StringMatching(`[xy]{0,12} ?`)).Draw(t, "chunks")
		var got string
		stream := vault.Stream(func(text string) { got += text })
		for _, chunk := range chunks {
			stream.Add(chunk)
		}
		stream.Flush()
		if want := vault.Redact(strings.Join(chunks, "")); got != want || strings.Contains(got, secrets[0]) {
			t.Fatalf("streamed %q, want %q", got, want)
		}
	})
}

func TestStreamHoldsBackOnlyWhatCouldBeginASecret(t *testing.T) {
	var got string
	stream := vaultOf(map[string]string{"K": key}, nil).Stream(func(text string) { got += text })
	if stream.Add("50% done: " + key[:9]); got != "50% done: " {
		t.Errorf("got %q", got)
	}
	if stream.Add("!\n"); got != "50% done: "+key[:9]+"!\n" {
		t.Errorf("got %q", got)
	}
}

func TestAPauseLetsOutAShortTailAndNoMoreOfASecret(t *testing.T) {
	for want, chunks := range map[string][]string{
		"a " + key[:2] + "!":          {"a " + key[:1], key[1:2], "!"},
		"a " + key[:3] + "[secret:K]": {"a " + key[:3], key[3:9], key[9:]},
		"a [secret:K]":                {"a " + key[:4], key[4:]},
		"a " + key[:3]:                {"a " + key[:3]},
	} {
		var got string
		stream := vaultOf(map[string]string{"K": key}, nil).Stream(func(text string) { got += text })
		for _, chunk := range chunks {
			stream.Add(chunk)
			stream.Pause()
		}
		paused := got
		if stream.Flush(); paused != want || got != want {
			t.Errorf("got %q and in the end %q, want %q", paused, got, want)
		}
	}
}

func TestCleanTextCostsNoAllocation(t *testing.T) {
	text := strings.Repeat("nothing to hide in sk-9f or elsewhere\n", 1000)
	for _, vault := range []*secret.Vault{nil, vaultOf(map[string]string{"K": key}, nil)} {
		if n := testing.AllocsPerRun(5, func() { vault.Redact(text) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	vault, text := vaultOf(map[string]string{"K": key}, nil), strings.Repeat("func (v *Vault) Redact(text string) string { // 16 MB of it.\n", 1<<18)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		vault.Redact(text)
	}
}

func TestThePathOfCredentialsIsNoSecret(t *testing.T) {
	for value, want := range map[string]int{t.TempDir(): 0, "~/gcp": 0, "/app/account.json": 0, "me:hunter22": 1} {
		if got := secret.In("drive.GOOGLE_APPLICATION_CREDENTIALS", value); len(got) != want {
			t.Errorf("the secrets in %q are %q", value, got)
		}
	}
}
