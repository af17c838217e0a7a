package shortcut

import (
	"strings"
	"testing"
)

func TestArgumentsFillTheBlanks(t *testing.T) {
	for _, c := range []struct{ prompt, args, want string }{
		{"Tidy up.", "", "Tidy up."},
		{"Tidy up.", "Gently.", "Tidy up.\n\nGently."},
		{"Review {{file}} for {{what}}; only {{file}}.", "a.go races and leaks", "Review a.go for races and leaks; only a.go."},
		{"{{a}}|{{b}}", `"my notes.md" "two words"`, "my notes.md|two words"},
		{"{{a}}|{{b}}", `x "one" and "two"`, `x|"one" and "two"`},
		{"{{a}}|{{b}}", `"open rest`, `"open|rest`},
		{"{{a}}|{{b}}", "{{b}} $1", "{{b}}|$1"},
		{"把{{文件}}译成{{语言}}", "“我的 笔记”　英文", "把我的 笔记译成英文"},
		{"Keep {{ .Name }} and {{a}}", "one\ntwo", "Keep {{ .Name }} and one\ntwo"},
	} {
		if got, err := (Shortcut{Wording: Wording{Prompt: c.prompt}}).fill(c.args); got != c.want || err != nil {
			t.Errorf("%q with %q gave %q, %v; want %q", c.prompt, c.args, got, err, c.want)
		}
	}
	const prompt = "Review {{file}} for {{what}}."
	if _, err := (Shortcut{"review", usage(prompt), Wording{Prompt: prompt}}).fill("a.go"); err == nil || !strings.Contains(err.Error(), "/review FILE WHAT") {
		t.Errorf("too few arguments gave %v", err)
	}
}
