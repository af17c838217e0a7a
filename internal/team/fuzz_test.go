package team

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzSlotsAreReadAsWrittenOrRefusedWithALine(f *testing.F) {
	fuzztest.Seed(f, "# Roles\n\n## builder ##\n- **model**: `a/b`\nBuild.\n```sh\n## no role\nmodel: x\n```\n### More\n\n## 审查\n模型：default\n", "prose", "## a\n~~~")
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.OnlyText(t, text)
		anyModel := func(string) error { return nil }
		roles, err := parseSlots(text, anyModel)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "SLOTS.md, line ") {
				t.Errorf("it is refused with: %v", err)
			}
			return
		}
		var written string
		for _, role := range roles {
			written += "## " + role.Name + " ##\nmodel: " + cmp.Or(role.Model, "default") + "\n" + role.Instructions + "\n"
			if !fuzztest.Within(text, role.Instructions) {
				t.Errorf("%+v is not in the file", role)
			}
		}
		if again, err := parseSlots(written, anyModel); !slices.Equal(again, roles) {
			t.Errorf("it is %q, and then %q, %v", roles, again, err)
		}
	})
}
