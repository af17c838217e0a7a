package discord

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/channel/markup"
)

const (
	// flagNoEmbeds keeps Discord from fetching any address that the model writes, with whatever that holds.
	flagNoEmbeds = 1 << 2

	componentRow, componentButton = 1, 2
	styleSecondary, buttonsInRow  = 2, 5
)

func (a *adapter) Limits(channel.Chat) channel.Limits {
	return channel.Limits{
		Text: 2000, Buttons: 25, File: 10 << 20, Pace: 1100 * time.Millisecond, Typing: 8 * time.Second, Dedup: 2 * time.Minute,
		Measure: func(markdown string) int { return markup.Units(render(markdown)) },
	}
}

var marks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("https?://[^\\s<`*|]+|[\\\\*_~|`<\\[]|(?m)^[>#-]")
})

// escape leaves addresses alone, in which Discord would show the backslashes.
func escape(text string) string {
	return marks().ReplaceAllStringFunc(text, func(mark string) string {
		if len(mark) > 1 {
			return mark
		}
		return `\` + mark
	})
}

// apart keeps backticks from closing their code, which Discord has no way to escape.
func apart(code string) string { return strings.ReplaceAll(code, "``", "`\u200b`\u200b") }

// render is needed though Discord reads Markdown: it has no tables, and reads __a__ and <@1> its own way.
func render(markdown string) string {
	rendered := markup.Render(markdown, markup.Dialect{
		Escape: escape, Bold: markup.Between("**", "**"), Italic: markup.Between("*", "*"), Strike: markup.Between("~~", "~~"),
		Code: func(code string) string {
			if strings.Contains(code, "`") {
				return "`` " + apart(code) + " ``"
			}
			return "`" + code + "`"
		},
		Block: func(code, language string) string { return "```" + language + "\n" + apart(code) + "\n```" },
		Link: func(label, address string) string {
			if strings.Contains(label, "://") || strings.HasPrefix(address, "mailto:") { // Discord masks neither.
				return label + " (" + escape(address) + ")"
			}
			return "[" + label + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(address) + ")"
		},
	})
	if strings.TrimSpace(rendered) == "" {
		return escape(markdown)
	}
	return rendered
}

func compose(out channel.Outgoing) object {
	content := escape(out.Text)
	if !out.Plain {
		content = render(out.Text)
	}
	rows := []object{}
	for row := range slices.Chunk(out.Buttons, buttonsInRow) {
		var buttons []object
		for _, b := range row {
			buttons = append(buttons, object{"type": componentButton, "style": styleSecondary, "label": fmt.Sprintf("%.80s", b.Label), "custom_id": b.Data})
		}
		rows = append(rows, object{"type": componentRow, "components": buttons})
	}
	return object{"content": content, "components": rows, "flags": flagNoEmbeds, "allowed_mentions": object{"parse": []string{}}}
}

func (a *adapter) Send(ctx context.Context, out channel.Outgoing) (id string, err error) {
	request := compose(out)
	request["nonce"], request["enforce_nonce"] = out.Key, true
	if out.ReplyTo != "" {
		request["message_reference"] = object{"message_id": out.ReplyTo, "fail_if_not_exists": false}
	}
	var body any = request
	if out.File != nil {
		payload, _ := json.Marshal(request) // It holds plain values.
		body = link.Form{Fields: map[string]string{"payload_json": string(payload)}, Field: "files[0]", File: out.File}
	}
	var sent struct{ ID string }
	err = a.call(ctx, "POST /channels/"+out.Chat.ID+"/messages", body, &sent)
	return sent.ID, err
}

func (a *adapter) Edit(ctx context.Context, id string, with channel.Outgoing) error {
	return a.call(ctx, "PATCH /channels/"+with.Chat.ID+"/messages/"+id, compose(with), nil)
}

func (a *adapter) Typing(ctx context.Context, to channel.Outgoing, on bool) error {
	if !on { // It ends by itself.
		return nil
	}
	return a.call(ctx, "POST /channels/"+to.Chat.ID+"/typing", nil, nil)
}
