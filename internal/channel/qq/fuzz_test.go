package qq

import (
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzDefuseLeavesNoTag(f *testing.F) {
	fuzztest.Seed(f, "<@1> <qqbot-at-user id=\"1\"/> @EVERYONE mqqapi://a", "<@everyone")
	f.Fuzz(func(t *testing.T, text string) {
		if got := defuse(text); tag().MatchString(got) || strings.ReplaceAll(got, "\u200b", "") != strings.ReplaceAll(text, "\u200b", "") {
			t.Errorf("it became %q", got)
		}
	})
}
