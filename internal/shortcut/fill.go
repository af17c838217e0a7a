package shortcut

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"keel/internal/command"
	"keel/internal/snip"
)

var blank = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{([\pL\pN_-]+)\}\}`) })

// blanksIn returns a prompt's blanks, each once, in the order in which they first come.
func blanksIn(prompt string) (blanks []string) {
	for _, found := range blank().FindAllString(prompt, -1) {
		if !slices.Contains(blanks, found) {
			blanks = append(blanks, found)
		}
	}
	return blanks
}

func usage(prompt string) string {
	blanks := blanksIn(prompt)
	if len(blanks) == 0 {
		return "[TEXT]"
	}
	return strings.ToUpper(strings.NewReplacer("{", "", "}", "").Replace(strings.Join(blanks, " ")))
}

// fill returns the prompt with its arguments. Each blank takes a word and the last
// all that is left, and with no blanks that follows the prompt: so nothing typed is lost.
func (s Shortcut) fill(args string) (string, error) {
	blanks := blanksIn(s.Prompt)
	if len(blanks) == 0 {
		return strings.TrimSpace(s.Prompt + "\n\n" + args), nil
	}
	var pairs []string
	for i, blank := range blanks {
		if args == "" {
			return "", command.Misused("/" + s.Name + " " + s.Args)
		}
		word, rest := cutWord(args)
		if i == len(blanks)-1 && rest != "" {
			word = args
		}
		pairs, args = append(pairs, blank, word), rest
	}
	return strings.NewReplacer(pairs...).Replace(s.Prompt), nil
}

// cutWord splits off the first word, which quotes may hold together.
func cutWord(text string) (word, rest string) {
	for _, quotes := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		if inside, opened := strings.CutPrefix(text, quotes[0]); opened {
			if word, rest, closed := strings.Cut(inside, quotes[1]); closed {
				return word, strings.TrimSpace(rest)
			}
		}
	}
	return snip.FirstWord(text)
}
