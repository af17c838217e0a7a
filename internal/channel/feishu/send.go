package feishu

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

const maxImage = 10 << 20

type object = map[string]any

func (a *adapter) Send(ctx context.Context, out channel.Outgoing) (string, error) {
	kind, content := compose(out)
	if out.File != nil {
		var err error
		if kind, content, err = a.upload(ctx, out.File); err != nil {
			return "", err
		}
	}
	got, err := a.post(ctx, out, object{"msg_type": kind, "content": encode(content), "uuid": out.Key})
	if slices.Contains(badMarkup, got.Code) && out.File == nil && !out.Plain {
		out.Plain = true
		return a.Send(ctx, out)
	}
	return got.Data.MessageID, err
}

// post sends a message into a thread as a reply, which is the only way in.
func (a *adapter) post(ctx context.Context, out channel.Outgoing, body object) (response, error) {
	if target := cmp.Or(out.Chat.Topic, out.ReplyTo); target != "" {
		body["reply_in_thread"] = out.Chat.Topic != ""
		got, err := a.call(ctx, http.MethodPost, messagePath(target)+"/reply", body)
		if !slices.Contains(targetGone, got.Code) {
			return got, err
		}
		delete(body, "reply_in_thread")
	}
	body["receive_id"] = out.Chat.ID
	return a.call(ctx, http.MethodPost, "/im/v1/messages?receive_id_type=chat_id", body)
}

// Edit changes a card, as all that has buttons or is a draft is sent: a post could be edited only 20 times.
func (a *adapter) Edit(ctx context.Context, id string, with channel.Outgoing) error {
	got, err := a.call(ctx, http.MethodPatch, messagePath(id), object{"content": encode(card(with))})
	if slices.Contains(badMarkup, got.Code) && !with.Plain {
		with.Plain = true
		return a.Edit(ctx, id, with)
	}
	return err
}

func (a *adapter) upload(ctx context.Context, file *channel.File) (kind string, content object, err error) {
	var got response
	switch {
	case len(file.Data) == 0:
		err = channel.Refused.Mark(lang.Errorf("%s takes no empty file.", a.title))
	case len(file.Data) <= maxImage && slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, file.Type):
		got, err = a.call(ctx, http.MethodPost, "/im/v1/images", link.Form{Fields: map[string]string{"image_type": "message"}, Field: "image", File: file})
		kind, content = "image", object{"image_key": got.Data.ImageKey}
	case file.Sound() == "audio/ogg" && bytes.Contains(file.Data[:min(len(file.Data), 64)], []byte("OpusHead")):
		got, err = a.call(ctx, http.MethodPost, "/im/v1/files", link.Form{Fields: map[string]string{"file_type": "opus", "file_name": file.Name}, Field: "file", File: file})
		kind, content = "audio", object{"file_key": got.Data.FileKey}
	default:
		got, err = a.call(ctx, http.MethodPost, "/im/v1/files", link.Form{Fields: map[string]string{"file_type": "stream", "file_name": file.Name}, Field: "file", File: file})
		kind, content = "file", object{"file_key": got.Data.FileKey}
	}
	return kind, content, link.Unsent(err)
}

// Typing puts a reaction on the message that is being answered, since bots have no such signal.
func (a *adapter) Typing(ctx context.Context, to channel.Outgoing, on bool) error {
	if path, shown := a.typing.LoadAndDelete(to.Chat); shown {
		if _, err := a.call(ctx, http.MethodDelete, path.(string), nil); !on {
			return err
		}
	}
	if !on || to.ReplyTo == "" {
		return nil
	}
	reactions := messagePath(to.ReplyTo) + "/reactions"
	got, err := a.call(ctx, http.MethodPost, reactions, object{"reaction_type": object{"emoji_type": "Typing"}})
	if err == nil {
		a.typing.Store(to.Chat, reactions+"/"+url.PathEscape(got.Data.ReactionID))
	}
	return err
}

// compose sends plain words as a post too: in a message of the type text, <at> would be a mention.
func compose(out channel.Outgoing) (kind string, content object) {
	if out.Draft || len(out.Buttons) > 0 {
		return "interactive", card(out)
	}
	text := object{"tag": "text", "text": out.Text}
	if !out.Plain {
		text = object{"tag": "md", "text": render(out.Text)}
	}
	return "post", object{"zh_cn": object{"content": [][]object{{text}}}}
}

// A buttonValue comes back with a press, which of its chat tells only the id.
type buttonValue struct {
	Data  string `json:"data"`
	Topic string `json:"topic,omitempty"`
	Group bool   `json:"group,omitempty"`
}

func card(out channel.Outgoing) object {
	plain := func(text string) object { return object{"tag": "plain_text", "content": text} }
	elements := []object{{"tag": "div", "text": plain(out.Text)}}
	if !out.Plain {
		elements[0] = object{"tag": "markdown", "content": render(out.Text)}
	}
	for _, button := range out.Buttons {
		elements = append(elements, object{
			"tag": "button", "text": plain(button.Label), "width": "fill",
			"behaviors": []object{{"type": "callback", "value": buttonValue{button.Data, out.Chat.Topic, out.Chat.Group}}},
		})
	}
	return object{"schema": "2.0", "config": object{"update_multi": true}, "body": object{"elements": elements}}
}
