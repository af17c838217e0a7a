package telegram

import (
	"encoding/xml"
	"strings"
	"testing"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/fuzztest"
)

func FuzzRenderIsWellFormed(f *testing.F) {
	channeltest.FuzzRender(f, func(markdown string) string { return render(channel.Chat{Group: true}, markdown) }, func(rendered string) bool {
		rendered = strings.NewReplacer("\ufffe", "", "\uffff", "").Replace(rendered) // Only XML forbids them.
		return xml.Unmarshal([]byte("<m>"+rendered+"</m>"), new(struct{})) == nil
	})
}

func FuzzEntitiesCostNoWords(f *testing.F) {
	f.Add("😀 see this, @bot", 3, 3, 13, 4)
	f.Add("a", -1, 5, 1, -1)
	f.Fuzz(func(t *testing.T, text string, linkAt, linkLength, mentionAt, mentionLength int) {
		fuzztest.OnlyText(t, text)
		m := message{Text: text, Entities: []entity{{Type: "text_link", Offset: linkAt, Length: linkLength}, {Type: "mention", Offset: mentionAt, Length: mentionLength}}}
		got, addressed, _ := m.words(&user{Username: "bot"})
		// A stretch that ends inside a character is the platform's mistake.
		if !addressed && !strings.Contains(got, "\ufffd") && !fuzztest.Within(got, fuzztest.Squeezed(text)) {
			t.Errorf("it became %q", got)
		}
	})
}
