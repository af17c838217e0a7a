package skill

import (
	"strings"
	"testing"
	"unicode/utf8"

	"keel/internal/fuzztest"
	"keel/internal/snip"
)

func FuzzFrontMatterIsReadAlikeFromAnySystem(f *testing.F) {
	fuzztest.Seed(f, "---\nname: PDF tools\ndescription: >\n  Reads: and\n  writes.\ndisable-model-invocation: true\n---\n\nBody\n---\nmore", "---\n'name': ../a\ndescription: a: b\n---")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parse(strings.NewReader(text), "folder")
		if err != nil {
			return
		}
		if d.Name == "" || strings.ContainsAny(d.Name, "./\\ \n") || utf8.RuneCountInString(d.Name) > maxName ||
			strings.Contains(d.Description, "\n") || utf8.RuneCountInString(d.Description) > maxDescription {
			t.Errorf("it is %+v", d.Skill)
		}
		fuzztest.OnlyText(t, text)
		notepad := "\ufeff" + strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\n", "\r\n")
		if other, err := parse(strings.NewReader(notepad), "folder"); other != d || !strings.HasSuffix(strings.TrimSpace(text), d.Body) {
			t.Errorf("it is %+v, and from Notepad %+v, %v", d, other, err)
		}
	})
}

func FuzzADraftIsReadAsItWasWritten(f *testing.F) {
	f.Add("My Skill", "Does: this, #1 \"well\"", "---\nname: other\n---\nBody")
	f.Add("null", "~", "")
	f.Fuzz(func(t *testing.T, name, description, body string) {
		fuzztest.OnlyText(t, name, description, body)
		name, description = cleanName(name), snip.Legible(description)
		if name == "" || description == "" || len(description) > maxDescription {
			t.Skip()
		}
		text, err := draftText(name, description, body)
		d, _ := parse(strings.NewReader(text), "")
		if err != nil || d.Name != name || d.Description != description || d.Body != strings.TrimSpace(body) {
			t.Errorf("%q is read as %+v, %v", text, d, err)
		}
	})
}
