package permission

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A line is a shell command, parsed.
type line struct {
	// parts are judged one by one. A plain list or pipeline has one for each
	// command. Anything else is one part, since its commands depend on each other.
	parts []part
	// calls are all the commands in it, however deep.
	calls []call
}

// A part is what one allow rule must cover.
type part struct {
	text  string
	calls []call
	// bare says that it is one command of fixed words, with no variable set for
	// it and no file redirected.
	bare bool
}

// A call is a program and its arguments. A word that is only known once the
// shell has expanded it is [unknown].
type call []string

const unknown = "\x00"

// parse reads a command. One that cannot be read for certain is a single part,
// which nothing allows and no grant can name.
func parse(text string) (line, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	l := line{parts: []part{{text: unknown, calls: []call{{unknown}}}}}
	if err != nil {
		return l, err
	}
	// The parser and bash may disagree on where a word or a comment ends at these.
	if l.calls = callsIn(file); len(l.calls) == 0 || strings.Contains(text, "\r") || strings.Contains(text, "#") && strings.Contains(text, "\\\n") {
		return l, nil
	}
	commands, plain := flatten(file.Stmts...)
	if !plain {
		l.parts = []part{{text: printed(file), calls: l.calls}}
		return l, nil
	}
	l.parts = nil
	for _, command := range commands {
		calls := callsIn(command)
		bare := len(command.Cmd.(*syntax.CallExpr).Assigns) == 0 && !slices.Contains(calls[0], unknown) && !slices.ContainsFunc(command.Redirs, usesFile)
		l.parts = append(l.parts, part{printed(command), calls, bare})
	}
	return l, nil
}

// flatten returns the commands of a list or pipeline, if it holds nothing else
// and none of them changes the shell for the next.
func flatten(statements ...*syntax.Stmt) (commands []*syntax.Stmt, plain bool) {
	for _, s := range statements {
		switch cmd := s.Cmd.(type) {
		case *syntax.BinaryCmd:
			inner, plain := flatten(cmd.X, cmd.Y)
			if !plain || len(s.Redirs) > 0 {
				return nil, false
			}
			commands = append(commands, inner...)
		case *syntax.CallExpr:
			if len(cmd.Args) == 0 || slices.Contains(shellChangers, literal(cmd.Args[0])) {
				return nil, false
			}
			commands = append(commands, s)
		default:
			return nil, false
		}
	}
	return commands, true
}

func callsIn(node syntax.Node) (calls []call) {
	for node := range syntax.Preorder(node) {
		if expr, ok := node.(*syntax.CallExpr); ok && len(expr.Args) > 0 {
			words := make(call, len(expr.Args))
			for i, word := range expr.Args {
				words[i] = literal(word)
			}
			calls = append(calls, words)
		}
	}
	return calls
}

// literal returns a word without its quotes, or [unknown].
func literal(word *syntax.Word) string { return join(word.Parts) }

func join(parts []syntax.WordPart) (text string) {
	for _, p := range parts {
		piece := unknown
		switch p := p.(type) {
		case *syntax.Lit:
			piece = strings.ReplaceAll(p.Value, `\`, "")
		case *syntax.SglQuoted:
			if !p.Dollar {
				piece = p.Value
			}
		case *syntax.DblQuoted:
			piece = join(p.Parts)
		}
		if piece == unknown {
			return unknown
		}
		text += piece
	}
	return text
}

func usesFile(r *syntax.Redirect) bool {
	target := literal(r.Word)
	return target != "/dev/null" && (r.Op != syntax.DplOut || target != "1" && target != "2")
}

func printed(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node) // A builder takes everything.
	return strings.TrimSpace(text.String())
}

// allowedBy reports whether an allow rule covers the part: it is the same
// command, or it ends in a "*" that stands for any further arguments.
func (p part) allowedBy(pattern string) bool {
	rule, err := parse(pattern)
	if err != nil || len(rule.parts) != 1 || p.text == unknown {
		return false
	}
	r := rule.parts[0]
	if !r.open() {
		return r.text == p.text
	}
	start := r.calls[0][:len(r.calls[0])-1]
	return p.bare && len(p.calls[0]) >= len(start) && slices.Equal(p.calls[0][:len(start)], start)
}

// open reports whether the part, read as a rule, ends in a wildcard.
func (p part) open() bool { return p.bare && (p.text == "*" || strings.HasSuffix(p.text, " *")) }

// lasting reports whether the part can be remembered as it stands.
func (p part) lasting(kind Kind) bool {
	return !p.open() && !slices.ContainsFunc(p.calls, func(c call) bool { return c.interprets(kind) })
}

// runs reports whether a deny rule names any command in the line. It errs
// towards yes: the program may have any directory, and the rule's other words
// need only be among the arguments, in order.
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

func (c call) matches(words call) bool {
	if path.Base(c[0]) != path.Base(words[0]) {
		return false
	}
	wanted := words[1:]
	for _, word := range c[1:] {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}
