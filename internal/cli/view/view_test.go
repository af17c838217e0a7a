package view

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"keel/internal/journal"
	"keel/internal/transcript"
)

var narrow = Page{Width: 20, styled: true, colors: true}

var samples = map[string]string{
	"# Title\n\nSome *words* that do not fit on a line":  "Title\n\nSome words that do\nnot fit on a line",
	"**你好：**世界":                                          "你好：世界",
	"ab 一二三四五六七八，九十":                                     "ab 一二三四五六七\n八，九十",
	"9. nine and some more words\n10. ten\n    - [x] in": "9. nine and some\n   more words\n10. ten\n    • [x] in",
	"> one\n>\n> two":                                    "│ one\n│ \n│ two",
	"```go\n\ta *b* <c>\n```":                            "  go\n      a *b* <c>",
	"[a](http://b) <http://c>":                           "a (http://b)\nhttp://c",
	"|名|n|\n|-|-:|\n|a|10|":                              "┌────┬────┐\n│ 名 │  n │\n├────┼────┤\n│ a  │ 10 │\n└────┴────┘",
	"a\x1b[2Jb\x1b]0;t\ac&#27;d\u009be":                  "abcde",
	"需要3~5天，最多7~9天":                                      "需要3~5天，最多7~9天",
	"见[^1]\n\n[^1]: 原文":                                  "见[^1]\n\n[^1]: 原文",
	"HEAD~1 or HEAD~2":                                   "HEAD~1 or HEAD~2",
	"2**8 and 3**2":                                      "2**8 and 3**2",
	"2*3*4 and **5*6**":                                  "2*3*4 and 5*6",
	"~a~ ~~b~~ 旧~~的~~新":                                  "~a~ b 旧的新",
	"|a|\n|-|\n|b<br>c<BR />d|":                          "┌───┐\n│ a │\n├───┤\n│ b │\n│ c │\n│ d │\n└───┘",
	"a\rb\r\nc":                                          "a\nb\nc",
	"a\x1b]never closed":                                 "a]never closed",
}

func TestMarkdown(t *testing.T) {
	for source, want := range samples {
		if got := ansi.Strip(narrow.Markdown(source)); got != want {
			t.Errorf("%q gave\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestOutputTellsLineEndingsFromAProgressBar(t *testing.T) {
	for output, want := range map[string]string{"a\rb\r": "  a\n  b", "a\r\nb\r\n": "  a\n  b", "1%\r99%\ndone": "  99%\n  done"} {
		if got := (Page{}).Output(output); got != want {
			t.Errorf("%q gave %q, want %q", output, got, want)
		}
	}
}

func FuzzOnlyStylesReachTheTerminal(f *testing.F) {
	for source := range samples {
		f.Add(source)
	}
	styles := regexp.MustCompile(`\x1b\[[0-9;]*m|\n`)
	f.Fuzz(func(t *testing.T, text string) {
		call := &transcript.Call{Tool: text, Subject: text, Progress: transcript.Progress{Result: text}}
		shown := narrow.Turn(transcript.Turn{
			Input: transcript.Message{Text: text}, Answer: text, Error: text, Changes: []journal.Change{{Path: text}},
			Steps: []transcript.Step{{Kind: transcript.StepReasoning, Text: text}, {Kind: transcript.StepCall, Call: call}},
		})
		if strings.ContainsFunc(styles.ReplaceAllString(shown, ""), unicode.IsControl) {
			t.Errorf("%q gave %q", text, shown)
		}
		if n := Finished(text); n > 0 && text[n-1] != '\n' {
			t.Errorf("%q is finished in the middle of a line, at %d", text, n)
		}
	})
}

func TestFinishedKeepsTheOpenBlockWhole(t *testing.T) {
	for _, open := range []string{"```\na\n\nb\n", "- a\n\n- b\n", "|a|\n|-|\n|b|\n", "> a\n> b", "text\nmore"} {
		if got := Finished("done\n\n" + open); got != len("done\n\n") {
			t.Errorf("before %q, %d bytes are finished", open, got)
		}
	}
}

func TestStoryTellsEachThingOnceInReadingOrder(t *testing.T) {
	step := func(kind transcript.StepKind, text string) []transcript.Step {
		return []transcript.Step{{Kind: kind, Text: text}}
	}
	var story Story
	var told []string
	for _, u := range []transcript.Update{
		{Type: "input", Status: journal.Queued, Input: &transcript.Message{Text: "question"}},
		{Type: "request"},
		{Type: "failure", Steps: step(transcript.StepNote, "Busy.")},
		{Type: "request"},
		{Type: "failure", Steps: step(transcript.StepNote, "Busy.")},
		{Type: "request"},
		{Type: "input", Steps: step(transcript.StepSteer, "steer")},
		{Type: "reply", Final: "first"},
		{Type: "request"},
		{Type: "failure", Steps: step(transcript.StepNote, "No credit.")},
		{Type: "ended", Status: journal.Failed, Answer: "first\n\nhalf", Error: "No credit."},
	} {
		story.Apply(u)
		for _, step := range story.Settled() {
			told = append(told, strings.TrimSpace(step.Text))
		}
	}
	if got, want := strings.Join(told, "|"), "question|Busy.|first|steer|half"; got != want {
		t.Errorf("told %s, want %s", got, want)
	}
}

func TestAReminderIsShownAsWrittenAndNotAsTheUsersWords(t *testing.T) {
	said := &journal.Relayed{Text: "# 2 *cups*", Plain: true}
	turn := transcript.Turn{Input: transcript.Message{Text: "Plants", Relayed: said}, Status: journal.Completed, Answer: said.Text}
	if got, want := ansi.Strip(narrow.Turn(turn)), "◷ Plants\n\n# 2 *cups*"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
