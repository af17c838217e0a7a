package channel

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"path/filepath"
	"strings"

	"keel/internal/attachment"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/snip"
)

const (
	largestDownload = 50 << 20
	mostMedia       = 20
)

// compose gives an input all that the message brought. Whatever cannot be had
// becomes a note in its text, so the rest is still answered. What others said is in
// lines that start with ">", which are never taken for the sender's own words.
func (v *visit) compose(input *journal.Input) error {
	ctx, cancel := context.WithTimeout(v.ctx, v.opened.Silence(fileTimeout))
	defer cancel()
	lines, media := []string{v.Text}, v.Media
	if input.Foreign = v.Forwarded || v.Quote != nil; v.Forwarded && v.Text != "" {
		lines[0] = snip.Quoted(v.Text)
	} else if input.Foreign {
		input.Own = v.Text
	}
	if v.Quote != nil {
		input.ReplyTo = v.answerInRoom(ctx, v.Quote.ID)
		quote := v.lookUp(ctx, v.chat, *v.Quote)
		if media = append(media, quote.Media...); quote.Text != "" {
			lines[0] = snip.Quoted(quotable(quote.Text, nil).Text) + "\n\n" + lines[0]
		} else if len(quote.Media) == 0 {
			lines = append(lines, lang.T("[It quotes a message that could not be found.]"))
		}
	}
	for i, each := range media {
		if each.Transcript != "" && (v.Forwarded || i >= len(v.Media)) {
			lines = append(lines, snip.Quoted(each.Transcript))
		} else if each.Transcript != "" {
			lines = append(lines, each.Transcript)
		} else if i >= mostMedia {
			lines = append(lines, lang.T("[Only the first %d files were taken.]", mostMedia))
			break
		} else if err := v.attach(ctx, input, each, v.Forwarded || i >= len(v.Media)); err != nil {
			slog.Warn("cannot take in a file from a chat", "account", v.name, "error", err)
			lines = append(lines, lang.T("[A file could not be received (%s): %v]", cmp.Or(each.Name, "?"), err))
		} else if each.Voice {
			lines = append(lines, lang.T("[A voice message.]"))
		}
	}
	if v.Unknown != "" {
		slog.Info("a chat sent a type of message that Keel cannot read", "account", v.name, "type", v.Unknown)
		lines = append(lines, lang.T("[A message of the type %.40q, which Keel cannot read.]", v.Unknown))
	}
	input.Text = v.defused(strings.TrimSpace(strings.Join(lines, "\n")))
	if input.Text == "" && len(media) == 0 { // A bare mention.
		input.Text = lang.T("[They mention you, and say nothing more.]")
	}
	return v.ctx.Err() // What a shutdown cut short is done again.
}

func (v *visit) download(ctx context.Context, media Media) ([]byte, error) {
	body, err := v.adapter.Download(ctx, media)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, largestDownload+1))
	if err == nil && len(data) > largestDownload {
		return nil, lang.Errorf("It is over the limit of %d MB.", largestDownload>>20)
	}
	return data, err
}

// attach only marks a voice message, which its run then transcribes.
func (v *visit) attach(ctx context.Context, input *journal.Input, media Media, foreign bool) error {
	data, err := v.download(ctx, media)
	if err != nil {
		return err
	}
	upload, err := attachment.Receive(v.Engine.Blobs, nameFor(media, data), data)
	if err != nil {
		return err
	}
	ws, err := v.Engine.Files(ctx, v.chat.session)
	if err != nil {
		return err
	}
	if err = attachment.Attach(v.Engine.Blobs, ws, input, upload); err == nil && media.Voice && !upload.Image {
		file := &input.Files[len(input.Files)-1]
		file.Voice, file.Foreign = true, foreign
	}
	return err
}

// nameFor returns a name that a file can have: its own, or one made from its bytes.
func nameFor(media Media, data []byte) string {
	if sound := model.SoundOf(data); media.Voice && sound.Extension != "" {
		return "voice" + sound.Extension
	}
	if name := filepath.Base(strings.ReplaceAll(media.Name, `\`, "/")); attachment.CheckName(name) == nil {
		return name
	}
	extensions, _ := mime.ExtensionsByType(http.DetectContentType(data)) // The type is well formed.
	return "file" + cmp.Or(extensions...)
}
