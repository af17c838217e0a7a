package qq

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/channel/markup"
	"keel/internal/lang"
)

const (
	textMessage, markdownMessage, mediaMessage = 0, 2, 7
	// A keyboard is at most this large.
	rows, columns = 5, 5
)

func (a *adapter) Send(ctx context.Context, out channel.Outgoing) (id string, err error) {
	if out.File != nil {
		id, err = a.sendFile(ctx, out)
	} else {
		id, err = a.sendText(ctx, out)
	}
	// Whatever keeps QQ from taking an unprompted message, a reply may get through.
	if out.Token == "" && (channel.CauseOf(err) == channel.Refused || is(err, tooFast)) {
		err = channel.Held.Mark(err)
	}
	return id, err
}

// sendText does without buttons, Markdown and links in turn, as QQ refuses them.
func (a *adapter) sendText(ctx context.Context, out channel.Outgoing) (id string, err error) {
	for {
		if a.noButtons.Load() {
			out.Buttons = nil
		}
		if a.noMarkdown.Load() {
			out = plain(out)
		}
		id, err = a.post(ctx, out, textBody(out))
		switch rich := !out.Plain || len(out.Buttons) > 0; {
		case is(err, noMarkup) && len(out.Buttons) > 0:
			a.noButtons.Store(true)
		case is(err, noMarkup) && rich:
			a.noMarkdown.Store(true)
		case is(err, tooLong) && rich:
			out = plain(out)
		case is(err, noLinks) && address().MatchString(out.Text):
			out.Text = address().ReplaceAllLiteralString(out.Text, lang.T("(a link that QQ does not allow)"))
		default:
			return id, err
		}
	}
}

func plain(out channel.Outgoing) channel.Outgoing {
	if !out.Plain {
		out.Text = markup.Render(out.Text, markup.Dialect{})
	}
	out.Plain, out.Buttons = true, nil
	return out
}

var (
	address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`https?://[^\s<>()"\x{80}-\x{10ffff}]+`) })
	tag     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(<)([@#]|qqbot-|emoji:|faceType)|(@)(everyone)|(mqqapi)(:)`)
	})
)

// defuse breaks QQ's mentions and commands with a space that has no width.
func defuse(text string) string {
	for tag().MatchString(text) { // Two may share a character, as in <@everyone.
		text = tag().ReplaceAllString(text, "$1$3$5\u200b$2$4$6")
	}
	return text
}

func textBody(out channel.Outgoing) object {
	if out.Plain && len(out.Buttons) == 0 {
		return object{"msg_type": textMessage, "content": defuse(out.Text)}
	}
	if out.Plain { // Only Markdown can have buttons.
		out.Text = markup.Escape(out.Text)
	}
	body := object{"msg_type": markdownMessage, "markdown": object{"content": defuse(markup.Unembed(out.Text))}}
	if len(out.Buttons) > 0 {
		body["keyboard"] = keyboard(out.Buttons)
	}
	return body
}

// keyboard has as few buttons in a row as it can, to leave room for their labels.
func keyboard(buttons []channel.Button) object {
	const callback, everyone = 1, 2 // Keel itself decides whose press counts.
	var keys, lines []object
	for i, button := range buttons {
		keys = append(keys, object{
			"id":          strconv.Itoa(i + 1),
			"render_data": object{"label": button.Label, "visited_label": button.Label, "style": 1},
			"action":      object{"type": callback, "data": button.Data, "permission": object{"type": everyone}, "unsupport_tips": lang.T("Answer in text.")},
		})
	}
	for line := range slices.Chunk(keys, (len(keys)+rows-1)/rows) {
		lines = append(lines, object{"buttons": line})
	}
	return object{"content": object{"rows": lines}}
}

func (a *adapter) sendFile(ctx context.Context, out channel.Outgoing) (string, error) {
	const picture, video, anyFile = 1, 2, 4
	var uploaded struct {
		Info string `json:"file_info"`
	}
	if err := a.call(ctx, http.MethodPost, pathOf(out.Chat)+"/files", object{
		"file_type": cmp.Or(map[string]int{"image/png": picture, "image/jpeg": picture, "video/mp4": video}[out.File.Type], anyFile),
		"file_name": out.File.Name, "file_data": out.File.Data, "srv_send_msg": false,
	}, &uploaded); err != nil {
		return "", link.Unsent(err)
	}
	return a.post(ctx, out, object{"msg_type": mediaMessage, "content": " ", "media": uploaded})
}

func (a *adapter) post(ctx context.Context, out channel.Outgoing, body object) (string, error) {
	if field, id, isReply := strings.Cut(out.Token, "="); isReply {
		body[field], body["msg_seq"] = id, out.Serial
	}
	var sent struct {
		ID  string `json:"id"`
		Ext struct {
			Index string `json:"ref_idx"`
		} `json:"ext_info"`
	}
	switch err := a.call(ctx, http.MethodPost, pathOf(out.Chat)+"/messages", body, &sent); {
	case is(err, repeated): // An earlier attempt arrived, and its id is lost.
		return out.Key, nil
	case is(err, inReview):
		return "", nil
	default:
		return cmp.Or(sent.Ext.Index, sent.ID), err // A quote names it by its index.
	}
}

func pathOf(chat channel.Chat) string {
	if chat.Group {
		return "/v2/groups/" + url.PathEscape(chat.ID)
	}
	return "/v2/users/" + url.PathEscape(chat.ID)
}
