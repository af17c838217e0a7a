package seatbelt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keel/internal/workspace"
)

// A form is an atom, or a list of forms. A string keeps its quotes.
type form struct {
	atom string
	list []form
}

var token = regexp.MustCompile(`;.*|"[^"\\]*"|[^\s()";]+|\S`)

func parse(t *testing.T, profile string) []form {
	t.Helper()
	stack := []form{{}}
	for _, word := range token.FindAllString(profile, -1) {
		top := len(stack) - 1
		switch {
		case word[0] == ';':
		case word == `"`, word == ")" && top == 0:
			t.Fatalf("stray %s in:\n%s", word, profile)
		case word == "(":
			stack = append(stack, form{})
		case word == ")":
			stack[top-1].list = append(stack[top-1].list, stack[top])
			stack = stack[:top]
		default:
			stack[top].list = append(stack[top].list, form{atom: word})
		}
	}
	if len(stack) != 1 {
		t.Fatalf("unclosed list in:\n%s", profile)
	}
	return stack[0].list
}

// A sandbox judges operations as Seatbelt does. It panics at a form that it does not know.
type sandbox struct {
	rules  []form
	params map[string]string
}

func load(t *testing.T, p workspace.Policy, proxyPort int) sandbox {
	t.Helper()
	profile, params := Profile(p, proxyPort)
	forms := parse(t, profile)
	if got := fmt.Sprint(forms[0].list[0].atom, " ", forms[0].list[1].atom); got != "version 1" {
		t.Fatalf("the profile starts with %s", got)
	}
	s := sandbox{forms[1:], map[string]string{}}
	for _, param := range params {
		name, value, _ := strings.Cut(param, "=")
		s.params[name] = value
	}
	return s
}

// allows asks the rules for the operation, then for its family, then the default,
// each from last to first. The subject of a directory ends in a slash.
func (s sandbox) allows(operation, subject string) bool {
	for _, named := range []func(form) bool{
		func(f form) bool { return f.atom == operation },
		func(f form) bool {
			family, wild := strings.CutSuffix(f.atom, "*")
			return wild && strings.HasPrefix(operation, family)
		},
		func(f form) bool { return f.atom == "default" },
	} {
		for _, rule := range slices.Backward(s.rules) {
			filters := slices.DeleteFunc(slices.Clone(rule.list), func(f form) bool { return f.list == nil })
			matches := func(f form) bool { return s.matches(f, subject) }
			if slices.ContainsFunc(rule.list[1:], named) && (len(filters) == 0 || slices.ContainsFunc(filters, matches)) {
				return rule.list[0].atom == "allow"
			}
		}
	}
	return true
}

func (s sandbox) matches(filter form, subject string) bool {
	name, args := filter.list[0].atom, filter.list[1:]
	path := "/" + strings.Trim(subject, "/")
	switch name {
	case "literal":
		return path == s.value(args[0])
	case "subpath":
		return strings.HasPrefix(path+"/", s.value(args[0])+"/")
	case "path-ancestors":
		return strings.HasPrefix(s.value(args[0]), path+"/")
	case "regex":
		return regexp.MustCompile(s.value(args[0])).MatchString(path)
	case "remote":
		return subject == args[0].atom+" "+s.value(args[1])
	case "sysctl-name-prefix", "ipc-posix-name-prefix":
		return strings.HasPrefix(subject, s.value(args[0]))
	case "sysctl-name", "global-name", "target", "fcntl-command":
		return slices.ContainsFunc(args, func(f form) bool { return s.value(f) == subject })
	}
	panic("unknown filter " + name)
}

func (s sandbox) value(f form) string {
	if f.list == nil {
		return strings.Trim(f.atom, `"`)
	}
	if value, ok := s.params[s.value(f.list[1])]; ok && f.list[0].atom == "param" {
		return value
	}
	panic(fmt.Sprint("cannot evaluate ", f))
}
