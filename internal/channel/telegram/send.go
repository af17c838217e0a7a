package telegram

import (
	"context"
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"sync"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/channel/markup"
)

const (
	maxText = 4096
	// maxStyles is about where Telegram starts to ignore them.
	maxStyles = 100
	maxPhoto  = 10_000_000
)

func (a *adapter) Limits(chat channel.Chat) channel.Limits {
	limits := channel.Limits{Text: maxText, Buttons: 20, File: 50_000_000, Pace: time.Second, Typing: 4 * time.Second}
	if chat.Group {
		limits.Pace = 3 * time.Second
	}
	// The source counts too, since it is sent if its markup is refused.
	limits.Measure = func(markdown string) int {
		rendered := render(chat, markdown)
		shown := html.UnescapeString(tag().ReplaceAllString(rendered, ""))
		return max(markup.Units(shown), markup.Units(quiet(chat, markdown)), strings.Count(rendered, "</")*maxText/maxStyles)
	}
	return limits
}

var (
	tag     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]*>`) })
	mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\B@(\w)`) })
)

// quiet puts an invisible joiner in each @name, which in a group would call that person.
func quiet(chat channel.Chat, text string) string {
	if !chat.Group {
		return text
	}
	return mention().ReplaceAllString(text, "@\u2060$1")
}

func render(chat channel.Chat, markdown string) string {
	element := func(name string) func(string) string { return markup.Between("<"+name+">", "</"+name+">") }
	return markup.Render(markdown, markup.Dialect{
		Escape: func(text string) string { return html.EscapeString(quiet(chat, text)) },
		Bold:   element("b"), Italic: element("i"), Strike: element("s"), Quote: element("blockquote"),
		Code: func(code string) string { return element("code")(html.EscapeString(code)) },
		Block: func(code, language string) string {
			if language == "" {
				return element("pre")(html.EscapeString(code))
			}
			return `<pre><code class="language-` + html.EscapeString(language) + `">` + html.EscapeString(code) + "</code></pre>"
		},
		Link: func(label, address string) string {
			return `<a href="` + html.EscapeString(address) + `">` + label + "</a>"
		},
	})
}

// place says where a message goes.
func place(chat channel.Chat) object {
	request := object{"chat_id": chat.ID}
	if chat.Topic != "" {
		request["message_thread_id"] = json.Number(chat.Topic)
	}
	return request
}

func (a *adapter) Send(ctx context.Context, out channel.Outgoing) (id string, err error) {
	request := place(out.Chat)
	if out.ReplyTo != "" {
		request["reply_parameters"] = object{"message_id": json.Number(out.ReplyTo), "allow_sending_without_reply": true}
	}
	var sent message
	if out.File != nil {
		err = a.upload(ctx, request, out.File, &sent)
	} else {
		err = a.write(ctx, "sendMessage", request, out, &sent)
	}
	if err != nil || sent.ID == 0 {
		return "", err
	}
	return decimal(sent.ID), nil
}

func (a *adapter) Edit(ctx context.Context, id string, with channel.Outgoing) error {
	err := a.write(ctx, "editMessageText", object{"chat_id": with.Chat.ID, "message_id": json.Number(id)}, with, nil)
	if says(err, "message is not modified") {
		return nil
	}
	return err
}

func (a *adapter) Typing(ctx context.Context, to channel.Outgoing, on bool) error {
	if !on { // It ends by itself.
		return nil
	}
	request := place(to.Chat)
	request["action"] = "typing"
	return a.call(ctx, "sendChatAction", request, nil)
}

func (a *adapter) write(ctx context.Context, method string, request object, out channel.Outgoing, result any) error {
	// For a preview Telegram would fetch any address that the model writes, with whatever that holds.
	request["link_preview_options"] = object{"is_disabled": true}
	rows := [][]object{}
	for _, button := range out.Buttons {
		if !button.Beside || len(rows) == 0 {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], object{"text": button.Label, "callback_data": button.Data})
	}
	request["reply_markup"] = object{"inline_keyboard": rows}
	if rendered := render(out.Chat, out.Text); !out.Plain && strings.TrimSpace(rendered) != "" {
		request["text"], request["parse_mode"] = rendered, "HTML"
		if err := a.call(ctx, method, request, result); !says(err, "entit") && !says(err, "text is empty") {
			return err
		}
		delete(request, "parse_mode")
	}
	request["text"] = quiet(out.Chat, out.Text)
	return a.call(ctx, method, request, result)
}

// upload sends a picture or a recording as one, unless Telegram refuses its shape, or its reader takes no voice messages.
func (a *adapter) upload(ctx context.Context, request object, file *channel.File, result any) error {
	fields := map[string]string{}
	for name, value := range request {
		encoded, _ := json.Marshal(value) // They are plain values.
		fields[name] = strings.Trim(string(encoded), `"`)
	}
	if (file.Type == "image/png" || file.Type == "image/jpeg") && len(file.Data) <= maxPhoto {
		if err := a.call(ctx, "sendPhoto", link.Form{Fields: fields, Field: "photo", File: file}, result); !says(err, "photo") && !says(err, "image") {
			return err
		}
	}
	if form, playable := map[string][2]string{"audio/ogg": {"sendVoice", "voice"}, "audio/mpeg": {"sendAudio", "audio"}}[file.Sound()]; playable {
		if err := a.call(ctx, form[0], link.Form{Fields: fields, Field: form[1], File: file}, result); !says(err, "voice") && !says(err, "audio") {
			return err
		}
	}
	return a.call(ctx, "sendDocument", link.Form{Fields: fields, Field: "document", File: file}, result)
}
