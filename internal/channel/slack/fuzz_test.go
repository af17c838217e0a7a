package slack

import (
	"regexp"
	"strings"
	"testing"

	"keel/internal/channel/channeltest"
	"keel/internal/fuzztest"
)

func FuzzRenderMentionsNobody(f *testing.F) {
	link := regexp.MustCompile(`<(https?|mailto):[^<>|]*\|[^<>]*>`)
	channeltest.FuzzRender(f, render, func(rendered string) bool { return !strings.Contains(link.ReplaceAllString(rendered, ""), "<") })
}

func FuzzWordsAreWhatWasTyped(f *testing.F) {
	fuzztest.Seed(f, "a < b && c &gt; d", "<@U1> <#C1|general> <https://a.b|c> <|> <!here>")
	f.Fuzz(func(t *testing.T, text string) {
		var a adapter
		if got := a.words(escape(text)); got != strings.TrimSpace(text) {
			t.Errorf("it became %q", got)
		}
		if before, _, _ := strings.Cut(text, "<"); !strings.Contains(before, "&") && !strings.HasPrefix(a.words(text), strings.TrimSpace(before)) {
			t.Errorf("as mrkdwn it became %q", a.words(text))
		}
	})
}
