package permission

import (
	"path"
	"slices"
	"strings"
)

// allowedBy reports whether an allow rule covers the part: it is the same
// command, or it ends in a "*" that stands for any further arguments.
func (p part) allowedBy(kind Kind, pattern string) bool {
	rule, err := parse(pattern)
	if err != nil || len(rule.parts) != 1 || p.interprets(kind) {
		return false
	}
	r := rule.parts[0]
	if !r.open() {
		return r.text == p.text
	}
	start := r.calls[0][:len(r.calls[0])-1]
	return p.bare && !p.globs && len(p.calls[0]) >= len(start) && slices.Equal(p.calls[0][:len(start)], start)
}

// open reports whether the part, read as a rule, ends in a wildcard.
func (p part) open() bool { return p.bare && (p.text == "*" || strings.HasSuffix(p.text, " *")) }

func (p part) interprets(kind Kind) bool {
	return slices.ContainsFunc(p.calls, func(c call) bool { return c.interprets(kind) })
}

// lasting reports whether the part can be remembered as it stands.
func (p part) lasting(kind Kind) bool {
	return !p.open() && !p.interprets(kind) && (kind != Host || !p.steered)
}

// runs reports whether a deny rule names any command in the line. It errs
// towards yes: the program may have any directory, and the rule's other words
// need only be among the arguments.
func (l line) runs(pattern string) bool {
	rule, err := parse(pattern)
	if err != nil || len(rule.calls) != 1 {
		return false
	}
	words := slices.DeleteFunc(rule.calls[0], func(word string) bool { return word == "*" })
	return len(words) == 0 || slices.ContainsFunc(l.calls, func(c call) bool { return c.runs(words) })
}

// runs also looks into what an interpreter is given, as in "sudo rm" and "sh -c 'rm x'".
func (c call) runs(words call) bool {
	if c.matches(words) {
		return true
	}
	for i := 1; i < len(c) && c.interprets(Run); i++ {
		if c[i:].matches(words) {
			return true
		}
		if inner, _ := parse(c[i]); strings.ContainsAny(c[i], " \t\n;|&") && slices.ContainsFunc(inner.calls, func(c call) bool { return c.runs(words) }) {
			return true
		}
	}
	return false
}

func (c call) matches(rule call) bool {
	c, rule = c.bared(), rule.bared()
	program := path.Base(c[0])
	if !like(path.Base(rule[0]), program) {
		return false
	}
	options, operands := c.arguments()
	wantedOptions, wanted := rule.arguments()
	if len(wanted) > 0 && slices.Contains(suites, program) && !c.startsWith(wanted[0]) {
		return false
	}
	for _, operand := range operands {
		if len(wanted) > 0 && (like(wanted[0], operand) || like(wanted[0], path.Base(operand))) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0 && !slices.ContainsFunc(wantedOptions, func(pattern string) bool {
		return !slices.ContainsFunc(options, func(option string) bool { return like(pattern, option) })
	})
}

// bared returns the words without the backslashes that a second shell would drop, as eval does.
func (c call) bared() (words call) {
	for _, word := range c {
		words = append(words, strings.ReplaceAll(word, `\`, ""))
	}
	return words
}

// arguments splits a call's, with "-rf" as the two options that it is.
func (c call) arguments() (options, operands []string) {
	for _, word := range c[1:] {
		switch {
		case strings.HasPrefix(word, "--"):
			name, _, _ := strings.Cut(word, "=")
			options = append(options, word, name)
		case strings.HasPrefix(word, "-"):
			for _, letter := range word[1:] {
				options = append(options, "-"+string(letter))
			}
		default:
			operands = append(operands, word)
		}
	}
	return options, operands
}

// startsWith reports whether a subcommand may be the call's: whether all before
// it could be options and their values.
func (c call) startsWith(subcommand string) bool {
	for i := 1; i < len(c); i++ {
		if like(subcommand, c[i]) {
			return true
		}
		if !strings.HasPrefix(c[i], "-") && !strings.HasPrefix(c[i-1], "-") {
			break
		}
	}
	return false
}

// like reports whether a name is a rule's, or matches its wildcards.
func like(pattern, name string) bool {
	matches, _ := path.Match(pattern, name) // One that is malformed can still be equal.
	return matches || pattern == name
}
