package fakemodel

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type geminiMediaRequest struct {
	Contents []struct {
		Role  string
		Parts []struct {
			Text       string
			InlineData *struct {
				MIMEType string
				Data     []byte
			}
		}
	}
	GenerationConfig struct {
		ResponseModalities []string
		ImageConfig        struct{ AspectRatio string }
		SpeechConfig       struct {
			VoiceConfig struct{ PrebuiltVoiceConfig struct{ VoiceName string } }
		}
	}
}

// asksForMedia tells those calls of generateContent from a chat's.
func asksForMedia(body []byte) bool {
	return bytes.Contains(body, []byte(`"responseModalities"`)) || bytes.Contains(body, []byte(`"mimeType":"audio/`))
}

func (s *Server) serveGeminiMedia(w http.ResponseWriter, r *http.Request, req *Request) error {
	order, err := admitGeminiMedia(req)
	if err = cmp.Or(s.checkKey(r.Header), err); err != nil {
		return err
	}
	file := func(mediaType string, data []byte) obj {
		return obj{"inlineData": obj{"mimeType": mediaType, "data": data}}
	}
	return s.fill(w, r, order, func(p Product) {
		parts := map[string][]obj{
			Picture:    {{"text": "Here it is."}, file(http.DetectContentType(p.Data), p.Data)},
			Speech:     {file(fmt.Sprint("audio/L16;codec=pcm;rate=", sampleRate), samples())},
			Transcript: {{"text": "Listening.", "thought": true}, {"text": p.Text}},
		}[order.Kind]
		candidate := obj{"content": obj{"role": "model", "parts": parts}, "finishReason": "STOP"}
		if p.Blocked {
			candidate = obj{"finishReason": "PROHIBITED_CONTENT"}
		}
		writeJSON(w, http.StatusOK, encode(obj{"candidates": []obj{candidate}, "usageMetadata": obj{"promptTokenCount": 50, "candidatesTokenCount": 200, "totalTokenCount": 250}}))
	})
}

func admitGeminiMedia(req *Request) (Order, error) {
	var body geminiMediaRequest
	if err := decodeStrictly(req.Body, &body); err != nil || len(body.Contents) != 1 {
		return Order{}, cmp.Or(err, refuseMedia("contents must have one turn."))
	}
	config := body.GenerationConfig
	order := Order{Kind: Transcript, Model: req.Model, Size: config.ImageConfig.AspectRatio, Voice: config.SpeechConfig.VoiceConfig.PrebuiltVoiceConfig.VoiceName}
	if slices.Contains(config.ResponseModalities, "IMAGE") {
		order.Kind = Picture
	} else if slices.Contains(config.ResponseModalities, "AUDIO") {
		order.Kind = Speech
	}
	for _, part := range body.Contents[0].Parts {
		if order.Text += part.Text; part.InlineData == nil {
			continue
		}
		data, claimed := part.InlineData.Data, part.InlineData.MIMEType
		taken := order.Kind == Picture && isEditable(data, claimed) || order.Kind == Transcript && isRecording(data, strings.TrimPrefix(claimed, "audio/"))
		if order.Files = append(order.Files, data); !taken {
			return order, refuseMedia("Unsupported MIME type: %s", claimed)
		}
	}
	switch {
	case order.Text == "":
		return order, refuseMedia("contents must have some text.")
	case order.Size != "" && !slices.Contains(strings.Fields("1:1 2:3 3:2 3:4 4:3 9:16 16:9 21:9"), order.Size):
		return order, refuseMedia("Invalid aspect ratio: %s", order.Size)
	case order.Kind == Speech && (len(config.ResponseModalities) > 1 || !slices.Contains([]string{"Kore", "Puck"}, order.Voice)):
		return order, refuseMedia("Speech takes the modality AUDIO alone, and a voice that exists.")
	}
	return order, nil
}
