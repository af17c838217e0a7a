package discord

import (
	"strings"
	"testing"

	"keel/internal/channel/channeltest"
)

// Discord refuses an empty message.
func FuzzRenderIsNeverEmpty(f *testing.F) {
	channeltest.FuzzRender(f, func(markdown string) string {
		if strings.TrimSpace(markdown) == "" {
			markdown = "#"
		}
		return render(markdown)
	}, func(rendered string) bool { return strings.TrimSpace(rendered) != "" })
}
