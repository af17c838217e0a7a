package movein

import (
	"regexp"
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzNotesLoseNoWord(f *testing.F) {
	fuzztest.Seed(f, fuzztest.Markdown()...)
	fuzztest.Seed(f, "---\nname: a\n---\n## People\n- Ann\n  - likes tea\n\n<!-- none -->\nBob", "<!-- a --> word <!-- b -->")
	comment := regexp.MustCompile(`(?m)^(#.*|<!--.*?-->)`)
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.OnlyText(t, text)
		head, body := frontMatter(text)
		if !strings.HasSuffix(strings.TrimSpace(text), strings.TrimSpace(body)) || !head.exists() && body != text {
			t.Errorf("its body is %q", body)
		}
		var kept string
		for _, p := range passagesOf(body) {
			kept += p.text + "\n"
		}
		if said := comment.ReplaceAllString(body, ""); !fuzztest.Within(kept, fuzztest.Letters(regexp.MustCompile(`<!--.*?-->`).ReplaceAllString(said, ""))) {
			t.Errorf("its passages are %q", kept)
		}
	})
}

func FuzzAJobHasWorkOrAProblem(f *testing.F) {
	fuzztest.Seed(f, `{id:"a",schedule:{kind:"every",everyMs:6e5},payload:{argv:["a","b'c"],timeoutSeconds:30},delivery:{channel:"telegram",to:1}} // JSON5`,
		`{"schedule":{"kind":"cron","expr":"0 0 9 * * *"},"payload":{"message":"m"}}`, `{"schedule":{"kind":"at","atMs":1e15},"payload":{"text":"t"}}`, "{\n\"a\":")
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := parseJSON(text); err == nil {
			if j := clawJob(n); j.id == "" || j.Name == "" || j.problem == nil && j.Prompt+j.command == "" {
				t.Errorf("it is %+v", j)
			}
		}
	})
}
