package permission

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"keel/internal/fuzztest"
)

// No command is run here: the shell's own rules of quoting are those of the parser's package expand.
func FuzzARuleCoversOnlyWhatItNames(f *testing.F) {
	fuzztest.Seed(f, `git status -s | head -1 && rm -rf "a b" 2>/dev/null`, "git 'sta'tus; A=1 git status $(rm x) > y", "for f in *; do sudo rm $f; done # c", `git "st\atus" a\\b`, `\\git status`)
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.OnlyText(t, text)
		l, err := parse(text)
		for _, p := range l.parts {
			if p.text != unknown && p.lasting(Run) && !p.allowedBy(Run, p.text) {
				t.Errorf("the grant %q does not cover its own command", p.text)
			}
			if !p.allowedBy(Run, "git status *") {
				continue
			}
			file, _ := syntax.NewParser().Parse(strings.NewReader(p.text), "") // It has been printed.
			words, _ := expand.Fields(nil, file.Stmts[0].Cmd.(*syntax.CallExpr).Args...)
			if err != nil || len(p.calls) != 1 || len(words) < 2 || !slices.Equal(words[:2], []string{"git", "status"}) {
				t.Errorf("git status * allows %q, which is %q", p.text, words)
			}
		}
		if denied, _ := parse("rm -f x\n" + text); err == nil && !denied.runs("rm *") {
			t.Error("it hides the command before it")
		}
	})
}

func FuzzAnAddressMeansTheSameWhenItIsWrittenAgain(f *testing.F) {
	fuzztest.Seed(f, "https://Example.com.:443/a", "*.example.com", "[::ffff:10.0.0.1]:80", "localhost:5040", "[2001:db8::1]", "*", ".:1", "example.com..")
	f.Fuzz(func(t *testing.T, text string) {
		a, err := parseAddress(text)
		if err != nil {
			return
		}
		if again, err := parseAddress(a.String()); again != a || !a.deniedBy(text) {
			t.Errorf("it is %q, and then %q, %v", a, again, err)
		}
	})
}
