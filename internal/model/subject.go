package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Subject returns the argument that tells a person most about a call, as one short line.
func (c Call) Subject() string {
	const longest = 300
	var a struct {
		Command, Pattern, Path, URL, Question, Name, Worker, Title, Task, Query, Text, Level, Group, Rule, Action string

		Edits []struct{ Path string }
		// An Element is one of a page, and what is typed into it may be a password.
		Element json.RawMessage
		Card    json.RawMessage // A number, or a text that holds one.
	}
	_ = json.Unmarshal([]byte(c.Arguments), &a) // What is not a text is no subject.
	paths := []string{a.Path}
	for _, edit := range a.Edits {
		if edit.Path != "" && !slices.Contains(paths, edit.Path) {
			paths = append(paths, edit.Path)
		}
	}
	a.Path = strings.TrimPrefix(strings.Join(paths, ", "), ", ")
	subject := cmp.Or(a.Command, a.Pattern, a.Path, a.URL, a.Question, a.Name, a.Worker, a.Title, a.Task, a.Query, a.Text, a.Level, a.Group, a.Rule, a.Action)
	if a.Element != nil && a.Action != "" {
		subject = a.Action + " " + string(a.Element)
	}
	if card := strings.Trim(string(a.Card), `"@#`); subject == "" && card != "" && card != "null" {
		subject = "#" + card
	}
	if start := fmt.Sprintf("%.*s", longest, subject); len(start) < len(subject) {
		subject = start + "…"
	}
	return strings.Join(strings.Fields(subject), " ")
}

// Line says in one what a call does.
func (c Call) Line() string { return strings.TrimSpace(c.Name + " " + c.Subject()) }
