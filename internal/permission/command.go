package permission

import (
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
	// globs says that the shell may expand a word into others, by the files there are.
	globs bool
	// steered says that more than its words decide what it does: a variable that
	// it sets, a file that it is fed, or another command's output.
	steered bool
}

func partOf(node syntax.Node) part {
	p := part{text: printed(node), calls: callsIn(node)}
	for node := range syntax.Preorder(node) {
		switch node := node.(type) {
		case *syntax.Assign, *syntax.CmdSubst, *syntax.ProcSubst:
			p.steered = true
		case *syntax.Redirect:
			p.steered = p.steered || (node.Op == syntax.RdrIn || node.Op == syntax.RdrInOut) && usesFile(node)
		case *syntax.Word:
			p.globs = p.globs || slices.ContainsFunc(node.Parts, func(part syntax.WordPart) bool {
				text, unquoted := part.(*syntax.Lit)
				return unquoted && strings.ContainsAny(text.Value, "*?[{")
			})
		}
	}
	return p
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
		l.parts = []part{partOf(file)}
		return l, nil
	}
	l.parts = nil
	for _, command := range commands {
		p := partOf(command)
		p.bare = !p.steered && !slices.Contains(p.calls[0], unknown) && !slices.ContainsFunc(command.Redirs, usesFile)
		l.parts = append(l.parts, p)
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
func literal(word *syntax.Word) string { return join(word.Parts, false) }

func join(parts []syntax.WordPart, quoted bool) (text string) {
	for _, p := range parts {
		piece := unknown
		switch p := p.(type) {
		case *syntax.Lit:
			piece = unescaped(p.Value, quoted)
		case *syntax.SglQuoted:
			if !p.Dollar {
				piece = p.Value
			}
		case *syntax.DblQuoted:
			piece = join(p.Parts, true)
		}
		if piece == unknown {
			return unknown
		}
		text += piece
	}
	return text
}

// unescaped drops only the backslashes that the shell does. With one more, "\/bin/ls" would pass for /bin/ls, and it is a file in the workspace.
func unescaped(text string, quoted bool) string {
	var kept strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.ContainsAny(text[i+1:i+2], "$`\"\\")) {
			i++
		}
		kept.WriteByte(text[i])
	}
	return kept.String()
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
