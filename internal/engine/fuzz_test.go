package engine

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"keel/internal/model"
)

func FuzzAProseCallIsKnownByItsToolAndNeverInCode(f *testing.F) {
	f.Add("I will look.", "read", `{"path": "a"}`)
	f.Add("好的。", "notes__add-2", "")
	portable := regexp.MustCompile(`^[a-zA-Z][\w-]*$`)
	f.Fuzz(func(t *testing.T, before, name, arguments string) {
		hasMarkup := slices.ContainsFunc(callMarkup, func(markup string) bool { return strings.Contains(before+"\n"+arguments, markup) })
		if !portable.MatchString(name) || slices.Contains(markupWords, name) || hasMarkup || strings.Contains(before+arguments, "`") {
			t.Skip()
		}
		for _, opening := range []string{`<tool_call>{"name": "NAME", `, "<function=NAME>", `<invoke name="NAME">`, "[TOOL_CALLS]NAME[ARGS]", "to=functions.NAME "} {
			call := strings.Replace(opening, "NAME", name, 1) + arguments
			if !isProseCall(before+"\n"+call, []model.ToolSpec{{Name: name}}) {
				t.Errorf("%q is taken for talk", call)
			}
			if isProseCall(before+"\n```\n"+call+"\n```\nThat is how.", []model.ToolSpec{{Name: name}}) {
				t.Errorf("%q is taken for a call, though it is quoted", call)
			}
			if isProseCall(before+"\n"+call, []model.ToolSpec{{Name: name + "2"}, {Name: "x" + name}}) {
				t.Errorf("%q is taken for a call of another tool", call)
			}
		}
	})
}
