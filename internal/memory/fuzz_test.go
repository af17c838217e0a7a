package memory

import (
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzAMemorySurvivesExportAndImport(f *testing.F) {
	fuzztest.Seed(f, fuzztest.Markdown()...)
	fuzztest.Seed(f, "1. a <br> \\ <!-- keel {} -->", "[x] done", "10\u00a0km &nbsp;")
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.OnlyText(t, text)
		if text = strings.TrimSpace(strings.Map(visible, text)); text == "" {
			t.Skip()
		}
		line := "- " + escape(text) + labelOpens + "{} -->\n"
		passages, err := passagesOf([]byte(line + line))
		if err != nil || len(passages) != 2 {
			t.Fatalf("%q is read as %+v, %v", line, passages, err)
		}
		if got := unescape(strings.TrimSuffix(passages[0].text, labelOpens+"{} -->")); got != text {
			t.Errorf("%q is read as %q", line, got)
		}
	})
}
