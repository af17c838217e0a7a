package export

import (
	"errors"
	"os"
	"strings"
	"testing"

	"keel/internal/document"
	"keel/internal/fuzztest"
	"keel/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	document.Main()
	os.Exit(m.Run())
}

func FuzzWhatIsWrittenCanBeReadBack(f *testing.F) {
	for i, text := range fuzztest.Markdown() {
		f.Add(text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, markdown string, format uint8) {
		fuzztest.OnlyText(t, markdown)
		job := Job{Path: []string{"a.docx", "a.pptx", "a.xlsx"}[format%3], Markdown: markdown, Formulas: true}
		job.Load = func(string) ([]byte, error) { return nil, errors.ErrUnsupported }
		if _, err := job.Run(t.Context()); err != nil && strings.Contains(err.Error(), "read back") {
			t.Error(err)
		}
	})
}
