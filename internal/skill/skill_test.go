package skill

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSkillsLoadAsPeopleWriteThem(t *testing.T) {
	for how, text := range map[string]string{
		"plain":         "---\nname: tea\ndescription: \"Use when: thirsty\"\n---\nBoil.\n",
		"colon":         "---\nname: tea\ndescription: Use when: thirsty\n---\nBoil.",
		"BOM and CRLF":  "\ufeff---\r\nname: tea\r\ndescription: Use when: thirsty\r\n---\r\nBoil.\r\n",
		"folded":        "---\ndescription: >-\n  Use when:\n  thirsty\nname: tea\n---\nBoil.",
		"literal":       "---\nname: tea\ndescription: |\n  Use when:\n\n  thirsty\nhint: [a] [b]\n---\nBoil.",
		"continued":     "---\nname: tea\ndescription: Use\n  when: thirsty\n---\nBoil.",
		"no name":       "\n--- \ndescription: 'Use when: thirsty'\n---\n\nBoil.",
		"an odd name":   "---\nname: ../TEA!\ndescription: Use when: thirsty\n---\nBoil.",
		"unknown keys":  "---\nname: tea\nmetadata:\n  name: other\nallowed-tools: [bash]\ndescription: Use when: thirsty\n---\nBoil.",
		"wide colons":   "---\nname：tea\ndescription：Use when: thirsty\n---\nBoil.",
		"a comment":     "---\nname: tea\ndescription: 'Use when: thirsty' # Or cold.\n---\nBoil.",
		"hidden letter": "---\nname: tea\ndescription: Use when:\u202e thirsty\n---\nBoil.",
	} {
		d, err := parse(strings.NewReader(text), "tea")
		if want := (Document{Skill: Skill{Name: "tea", Description: "Use when: thirsty"}, Body: "Boil."}); err != nil || d != want {
			t.Errorf("%s: got %#v, %v", how, d, err)
		}
	}
}

func TestNoSpellingOpensASkillToTheModelOrCutsItsDescription(t *testing.T) {
	for _, line := range []string{
		"disable-model-invocation: true # Mine.", "disable-model-invocation: Yes", "disable-model-invocation：true",
		"disable-model-invocation:\u00a0true", "disable_model_invocation: true",
	} {
		d, err := parse(strings.NewReader("---\ndescription: Post to #tea at four\n"+line+"\n---"), "tea")
		if err != nil || !d.Manual || d.Description != "Post to #tea at four" {
			t.Errorf("%q: got %#v, %v", line, d, err)
		}
	}
}

func TestANameThatIsCutStillFindsItsSkill(t *testing.T) {
	if name := cleanName(strings.Repeat("tea ", 20)); cleanName(name) != name {
		t.Errorf("%q is looked up as %q", name, cleanName(name))
	}
}

func TestASkillThatCannotLoadSaysWhy(t *testing.T) {
	for text, why := range map[string]string{
		"":                              "two lines",
		"---\ndescription: Tea\n":       "two lines",
		"---\n---\nBoil.":               "no description",
		"---\ndescription: Th\xe9\n---": "UTF-8",
		"---\ndescription: Tea\ndisable-model-invocation: “true”\n---": "takes true or false",
		strings.Repeat("a", maxText+100):                               "larger than",
	} {
		if _, err := parse(strings.NewReader(text), "tea"); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%.40q: got %v, want %q", text, err, why)
		}
	}
}

func TestTheIndexAndWhatItWatchesStayBounded(t *testing.T) {
	for _, name := range []string{"s", strings.Repeat("茶", 60)} {
		var skills []entry
		for i := range 500 {
			skills = append(skills, entry{Skill: Skill{Name: fmt.Sprint(name, i), Description: strings.Repeat("泡茶 ", 300)}})
			text, described := index(skills)
			if len(text) > maxIndex || !utf8.ValidString(text) || described == 0 || described > 24 {
				t.Fatalf("with %d skills, it describes %d in %d bytes: %s", i+1, described, len(text), text)
			}
			if !strings.Contains(text, skills[i].Name) && !strings.Contains(text, "more are not listed") {
				t.Fatalf("with %d skills, it hides the last: %s", i+1, text)
			}
		}
	}
}
