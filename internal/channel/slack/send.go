package slack

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/channel/markup"
	"keel/internal/lang"
)

const (
	maxSection = 3000
	maxLabel   = 75
)

type object = map[string]any

func (a *adapter) Send(ctx context.Context, out channel.Outgoing) (string, error) {
	if out.File != nil {
		return a.share(ctx, out.Chat, out.File)
	}
	return a.write(ctx, "chat.postMessage", out, url.Values{"thread_ts": optional(out.Chat.Topic), "unfurl_links": {"false"}, "unfurl_media": {"false"}})
}

func (a *adapter) Edit(ctx context.Context, id string, with channel.Outgoing) error {
	_, err := a.write(ctx, "chat.update", with, url.Values{"ts": {id}})
	return err
}

func (a *adapter) write(ctx context.Context, method string, out channel.Outgoing, form url.Values) (string, error) {
	blocks, _ := json.Marshal(blocksOf(out))
	form.Set("channel", out.Chat.ID)
	form.Set("blocks", string(blocks))
	form.Set("text", summary(out))
	form.Set("parse", "none")
	var sent struct{ TS string }
	err := a.call(ctx, method, form, &sent)
	if errors.Is(err, refusal("invalid_blocks")) && !out.Plain {
		out.Plain = true
		return a.write(ctx, method, out, form)
	}
	return sent.TS, err
}

// summary is what a notification, a screen reader and a quote show.
func summary(out channel.Outgoing) string {
	if out.Plain {
		return first(sections(out.Text))
	}
	return render(out.Text)
}

// sections escapes a plain text, which can make it too long for one.
func sections(text string) []string {
	parts := markup.Split(text, true, func(part string) bool { return markup.Units(escape(part)) <= maxSection })
	for i, part := range parts {
		parts[i] = escape(part)
	}
	return parts
}

func blocksOf(out channel.Outgoing) (blocks []object) {
	plain := func(text string) object { return object{"type": "plain_text", "text": text, "emoji": false} }
	section := func(text object) { blocks = append(blocks, object{"type": "section", "text": text, "expand": true}) }
	if out.Plain {
		for _, part := range sections(out.Text) {
			section(plain(part))
		}
	} else {
		// Unless it is verbatim, Slack makes a mention of @channel.
		section(object{"type": "mrkdwn", "text": render(out.Text), "verbatim": true})
	}
	var buttons []object
	for i, button := range out.Buttons {
		label := markup.Split(button.Label, true, func(part string) bool { return markup.Units(escape(part)) <= maxLabel })
		buttons = append(buttons, object{"type": "button", "action_id": strconv.Itoa(i), "text": plain(escape(first(label))), "value": button.Data})
	}
	if buttons != nil {
		blocks = append(blocks, object{"type": "actions", "elements": buttons})
	}
	return blocks
}

func first(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return parts[0]
}

// share returns the file's id, since Slack does not tell that of its message.
func (a *adapter) share(ctx context.Context, chat channel.Chat, file *channel.File) (string, error) {
	id, err := a.upload(ctx, file)
	if err != nil {
		return "", link.Unsent(err)
	}
	files, _ := json.Marshal([]object{{"id": id, "title": file.Name}})
	form := url.Values{"files": {string(files)}, "channel_id": {chat.ID}, "thread_ts": optional(chat.Topic)}
	if err := a.call(ctx, "files.completeUploadExternal", form, nil); err != nil {
		return "", err
	}
	return id, nil
}

func (a *adapter) upload(ctx context.Context, file *channel.File) (id string, err error) {
	if len(file.Data) == 0 {
		return "", channel.Refused.Mark(lang.Errorf("%s takes no empty file.", "Slack"))
	}
	var slot struct {
		ID      string `json:"file_id"`
		Address string `json:"upload_url"`
	}
	if err := a.call(ctx, "files.getUploadURLExternal", url.Values{"filename": {file.Name}, "length": {strconv.Itoa(len(file.Data))}}, &slot); err != nil {
		return "", err
	}
	reply, err := link.Request{Method: http.MethodPost, URL: slot.Address, Body: file.Data}.Do(ctx)
	if err == nil && reply.Status != http.StatusOK {
		err = lang.Errorf("%s answered with HTTP %d.", "Slack", reply.Status)
	}
	return slot.ID, err
}

// Typing puts a reaction on the message that is being answered, since bots have no such signal.
func (a *adapter) Typing(ctx context.Context, to channel.Outgoing, on bool) error {
	if to.ReplyTo == "" || strings.Contains(to.ReplyTo, ":") { // A press or a command is no message.
		return nil
	}
	method := "reactions.remove"
	if on {
		method = "reactions.add"
	}
	err := a.call(ctx, method, url.Values{"channel": {to.Chat.ID}, "timestamp": {to.ReplyTo}, "name": {"eyes"}}, nil)
	if errors.Is(err, refusal("already_reacted")) || errors.Is(err, refusal("no_reaction")) {
		return nil
	}
	return err
}

// optional leaves an empty value out of a form.
func optional(value string) []string { return strings.Fields(value) }
