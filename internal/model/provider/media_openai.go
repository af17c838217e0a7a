package provider

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"

	"keel/internal/model"
)

// An openAIStudio asks endpoints like OpenAI's. It sends only what all of their imitators take.
type openAIStudio struct{ *Client }

type openAIUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

func (u openAIUsage) neutral() model.Usage { return model.Usage{Input: u.Input, Output: u.Output} }

func (s openAIStudio) draw(ctx context.Context, d Drawing) (Work, error) {
	// No response_format: the newer models refuse it, so either form of answer is taken.
	fields := object{"model": s.Target.Model, "prompt": d.Prompt}
	if size := map[string]string{"square": "1024x1024", "landscape": "1536x1024", "portrait": "1024x1536"}[d.Shape]; size != "" {
		fields["size"] = size
	}
	path, body := "images/generations", asJSON(fields)
	if len(d.Sources) > 0 {
		files := make([]upload, len(d.Sources))
		for i, data := range d.Sources {
			kind := http.DetectContentType(data)
			files[i] = upload{"image[]", fmt.Sprintf("image%d.%s", i+1, strings.TrimPrefix(kind, "image/")), kind, data}
		}
		if len(files) == 1 {
			files[0].field = "image"
		}
		path, body = "images/edits", asForm(fields, files...)
	}
	var reply struct {
		Data []struct {
			Bytes []byte `json:"b64_json"`
			URL   string
		}
		Usage openAIUsage
	}
	whole, err := s.postFor(ctx, path, body, &reply)
	if err != nil {
		return Work{}, err
	}
	if len(reply.Data) == 0 || len(reply.Data[0].Bytes) == 0 && reply.Data[0].URL == "" {
		return Work{}, s.emptyHanded(errorIn(whole))
	}
	return Work{Data: reply.Data[0].Bytes, URL: reply.Data[0].URL, Usage: reply.Usage.neutral()}, nil
}

func (s openAIStudio) speak(ctx context.Context, u Utterance) (Work, error) {
	format := map[string]string{".mp3": "mp3", ".ogg": "opus", ".wav": "wav"}[u.Extension]
	data, err := s.post(ctx, "audio/speech", asJSON(object{"model": s.Target.Model, "input": u.Text, "voice": cmp.Or(u.Voice, "alloy"), "response_format": format}))
	if err == nil && model.SoundOf(data).Extension == "" {
		return Work{}, s.emptyHanded(errorIn(data))
	}
	return Work{Data: data}, err
}

func (s openAIStudio) transcribe(ctx context.Context, recording []byte, sound model.Sound) (Work, error) {
	var reply struct {
		Text  *string
		Usage openAIUsage
	}
	body := asForm(object{"model": s.Target.Model}, upload{"file", "recording" + sound.Extension, sound.MediaType, recording})
	whole, err := s.postFor(ctx, "audio/transcriptions", body, &reply)
	if err != nil {
		return Work{}, err
	}
	if reply.Text == nil {
		return Work{}, s.emptyHanded(errorIn(whole))
	}
	return Work{Text: *reply.Text, Usage: reply.Usage.neutral()}, nil
}

// An upload is a file in a form. Services go by its name and its type, so both are made from its bytes.
type upload struct {
	field, name, mediaType string
	data                   []byte
}

// asForm writes only to memory, which cannot fail.
func asForm(fields object, files ...upload) payload {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range fields {
		_ = form.WriteField(name, fmt.Sprint(value))
	}
	for _, file := range files {
		part, _ := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition(file.field, file.name)}, "Content-Type": {file.mediaType}})
		_, _ = part.Write(file.data)
	}
	_ = form.Close()
	return payload{body.Bytes(), form.FormDataContentType()}
}
