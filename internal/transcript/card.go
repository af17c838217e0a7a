package transcript

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
)

// A Card is a wait in words, for any surface that shows text. Nothing in an
// approval is shortened or invisible, so what a person reads is what they approve.
type Card struct {
	Title   string   `json:"title"`
	Needs   []string `json:"needs,omitempty" nullable:"false" doc:"What is asked for."`
	Note    string   `json:"note,omitempty"`
	Options []string `json:"-"`
	// Command or Diff is what will happen.
	Command string  `json:"command,omitempty"`
	Diff    string  `json:"diff,omitempty"`
	Fields  []Field `json:"fields,omitempty" nullable:"false" doc:"The command, where that is the arguments of a tool."`
	Lasting string  `json:"lasting,omitempty" doc:"What session and always would go on allowing."`
}

// Lines say what is asked for, or list the options of a question.
func (c Card) Lines() (lines []string) {
	for i, option := range c.Options {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, option))
	}
	for _, need := range c.Needs {
		lines = append(lines, "- "+need)
	}
	if c.Note != "" {
		lines = append(lines, c.Note)
	}
	return lines
}

// CardOf returns the card of a wait.
func CardOf(w journal.Wait) Card {
	if asker := w.Asker; asker != "" {
		w.Asker = ""
		card := CardOf(w)
		card.Title = oneLine(asker) + " · " + card.Title
		return card
	}
	if q := w.Question; q != nil {
		return Card{Title: q.Text, Options: q.Options}
	}
	card := Card{
		Title: lang.T("%s needs your approval to:", w.Tool), Note: w.Note,
		Command: Visible(w.Command + w.Arguments), Fields: fieldsOf(w.Arguments, Visible), Diff: Visible(strings.TrimSuffix(w.Diff, "\n")),
	}
	for _, need := range w.Needs {
		words := inWords(need)
		if need.Kind() == permission.Run && need.Value() != w.Command { // A project's rule runs it along with the call.
			words = GrantInWords(need)
		}
		card.Needs = append(card.Needs, oneLine(words))
	}
	card.Lasting = lang.T("This can only be allowed once, since it might do something else next time.")
	if slices.ContainsFunc(w.Needs, permission.Target.OnDesktop) {
		card.Lasting = lang.T("No rule or mode can allow this for good.")
	}
	if len(w.Grants) > 0 {
		grants := make([]string, len(w.Grants))
		for i, grant := range w.Grants {
			grants[i] = oneLine(string(grant))
		}
		card.Lasting = lang.T("Allowed for the session or always, it grants: %s", strings.Join(grants, ", "))
	}
	return card
}

func inWords(need permission.Target) string {
	switch value := need.Value(); need.Kind() {
	case permission.Read:
		return lang.T("read %s", value)
	case permission.Write:
		return lang.T("write %s", value)
	case permission.Net:
		return lang.T("connect to %s", value)
	case permission.Secret:
		return lang.T("use the secret %s", value)
	case permission.Run:
		return lang.T("run this command in the sandbox")
	case permission.Host:
		return lang.T("run this command outside the sandbox, with all your rights")
	case permission.Tool:
		return lang.T("run with these arguments")
	case permission.Act:
		return lang.T("click and type on %s", value)
	case permission.Send:
		return lang.T("send data to %s", value)
	case permission.Fill:
		return lang.T("fill in a password or payment field on %s", value)
	case permission.Script:
		return lang.T("run a script in %s, which can do all that you can there", value)
	case permission.Attach:
		return lang.T("use your own browser at %s, with its tabs and sign-ins", value)
	case permission.View:
		if need == permission.Windows {
			return lang.T("see the program and the title of each open window")
		}
		return lang.T("read the window %s, and take pictures of it", value)
	case permission.Operate:
		return lang.T("press buttons and fill in fields in the window %s", value)
	case permission.Input:
		return lang.T("use your real mouse or keyboard, this once, in the window %s", value)
	case permission.Install:
		app, _, _ := strings.Cut(value, " (") // The digest binds the approval, and tells a person nothing.
		return lang.T("install the app %s", app)
	case permission.Override:
		return lang.T("lift the project's rule “%s” until this turn ends", value)
	case permission.Later:
		if need == permission.Work {
			return lang.T("set up or change work that runs later, with nobody watching")
		}
		return lang.T("each time that it runs, without asking: %s", GrantInWords(permission.Target(value)))
	}
	return string(need)
}

// GrantInWords says what a standing grant allows.
func GrantInWords(grant permission.Target) string {
	switch value := grant.Value(); grant.Kind() {
	case permission.Run:
		return lang.T("run %s in the sandbox", value)
	case permission.Host:
		return lang.T("run %s outside the sandbox, with all your rights", value)
	case permission.Tool:
		return lang.T("call %s", value)
	case permission.Chat:
		return lang.T("send messages to %s", value)
	}
	return inWords(grant)
}

// String returns the card as plain text.
func (c Card) String() string {
	parts := append([]string{c.Title}, c.Lines()...)
	for line := range strings.Lines(c.Command + c.Diff) {
		parts = append(parts, "│ "+strings.TrimSuffix(line, "\n"))
	}
	return strings.TrimSpace(strings.Join(append(parts, c.Lasting), "\n"))
}

// Visible spells out every character that would hide, move or reorder text.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return shown.String()
}

func oneLine(text string) string { return strings.ReplaceAll(Visible(text), "\n", `\n`) }

// Verdict says how a wait ended.
func Verdict(decision journal.Decision, text string) string {
	switch decision {
	case journal.Once:
		return lang.T("Allowed once.")
	case journal.ForSession:
		return lang.T("Allowed for this session.")
	case journal.Always:
		return lang.T("Allowed from now on.")
	case journal.Denied:
		return strings.TrimSpace(lang.T("Denied. %s", text))
	case journal.Answered:
		return strings.TrimSpace(lang.T("Answered. %s", text))
	case journal.Expired:
		return lang.T("Nobody answered in time, so it expired.")
	}
	return lang.T("Stopped.")
}
