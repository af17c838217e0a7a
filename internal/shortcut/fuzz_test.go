package shortcut

import (
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzNothingTypedIsLost(f *testing.F) {
	f.Add("Say {{a}} in {{语言}}, {{a}}.", `"two words" “{{a}}” and more`)
	f.Add("Plain.", "more")
	f.Fuzz(func(t *testing.T, prompt, args string) {
		fuzztest.OnlyText(t, prompt, args)
		filled, err := Shortcut{Wording: Wording{Prompt: prompt}}.fill(strings.TrimSpace(args))
		if typed := strings.NewReplacer(`"`, "", "“", "", "”", "").Replace(args); err == nil && !fuzztest.Within(filled, fuzztest.Squeezed(typed)) {
			t.Errorf("it became %q", filled)
		}
	})
}
