package room

import (
	"strings"
	"testing"
)

func TestMentions(t *testing.T) {
	members := []RoomMember{{Agent: "writer", Name: "写手"}, {Agent: "coder", Name: "Code Reviewer"}, {Agent: "code", Name: "code"}, {Agent: "writer-2", Name: "写手二号"}}
	for text, want := range map[string]string{
		"hello":                              "",
		"@writer hello":                      "writer",
		"Over to you, @WRITER.":              "writer",
		"(@coder, @writer) and @coder again": "coder writer",
		"@code reviewer look":                "coder",
		"@code review it":                    "code",
		"@writer-2 and @writer's":            "writer-2 writer",
		"@writer- go on...@code":             "writer code",
		"@writer@coder":                      "writer coder",
		"请@写手看一下":                            "writer",
		"请＠写手二号和@coder看一下":                   "writer-2 coder",
		"README@写手改":                         "writer",
		"@All":                               "writer coder code writer-2",
		"@所有人早":                              "writer coder code writer-2",
		"@allison @writers @writer_x @ @":    "",
		"me@writer and 我@writer.com":         "",
		"see @writer/notes.md, @code.go":     "",
		"https://example.com/?u=@writer":     "",
		"`@writer` and ``a ` @coder``":       "",
		"```\n@writer\n```\n@coder":          "coder",
		"~~~py\n@writer\n~~~\n```\n@coder":   "",
		"> @writer said so\n\n@coder true?":  "coder",
		"a lone ` @writer":                   "writer",
	} {
		if got := strings.Join(mentioned(text, members), " "); got != want {
			t.Errorf("%q addresses %q, want %q", text, got, want)
		}
	}
}
