package command

import (
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzACommandKeepsItsArguments(f *testing.F) {
	fuzztest.Seed(f, " /Model a/b", "／更多\u3000一 二\n三", "/etc/hosts is wrong", "/")
	f.Fuzz(func(t *testing.T, line string) {
		name, args, ok := Parse(line)
		if !ok {
			return
		}
		words := strings.Fields(line)
		if !strings.HasPrefix(words[0], "/") && !strings.HasPrefix(words[0], "／") || fuzztest.Squeezed(args) != strings.Join(words[1:], "") || !strings.Contains(line, args) {
			t.Errorf("it is /%s with %q", name, args)
		}
		if again, same, _ := Parse("/" + name + " " + args); again != name || same != args {
			t.Errorf("it is /%s with %q, and then /%s with %q", name, args, again, same)
		}
	})
}
