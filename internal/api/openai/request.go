package openai

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"keel/internal/blob"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
)

type request struct {
	Model           string    `json:"model"`
	Messages        []message `json:"messages"`
	ReasoningEffort string    `json:"reasoning_effort"`
	Stream          bool      `json:"stream"`
	StreamOptions   struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
}

var efforts = map[string]model.Thinking{
	"none": model.ThinkingOff, "minimal": model.ThinkingLow, "low": model.ThinkingLow,
	"medium": model.ThinkingMedium, "high": model.ThinkingHigh, "xhigh": model.ThinkingHigh,
}

type message struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
}

// content is written as a string, or as a list of parts.
type content []part

type part struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]part)(c))
}

// read returns the session that a request describes, and its last user message.
// With lastOnly, the session is a plain one.
func (r request) read(blobs *blob.Store, lastOnly bool) (spec engine.Spec, last journal.Input, err error) {
	if r.Model == "" {
		return spec, last, fault.NotFound.Mark(lang.Errorf("There is no model %.100q; ask for \"keel\", or for provider/model.", r.Model))
	}
	end := len(r.Messages)
	for end > 0 && r.Messages[end-1].Role != "user" {
		end--
	}
	if end == 0 {
		return spec, last, fault.Invalid.Mark(lang.Errorf("The request has no user message."))
	}
	messages := r.Messages
	if lastOnly {
		messages = messages[end-1 : end]
	}
	for _, m := range messages {
		input, err := m.Content.input(blobs)
		if err != nil {
			return spec, last, err
		}
		switch turns := len(spec.Past); {
		case m.Role == "system" || m.Role == "developer":
			spec.Created.Instructions = paragraphs(spec.Created.Instructions, input.Text)
		case m.Role == "user":
			spec.Past = append(spec.Past, engine.Exchange{Input: input})
		case m.Role == "assistant" && turns > 0:
			spec.Past[turns-1].Replies = append(spec.Past[turns-1].Replies, engine.Said{Text: input.Text})
		}
	}
	last, spec.Past = spec.Past[len(spec.Past)-1].Input, spec.Past[:len(spec.Past)-1]
	last.Choice = r.choice()
	return spec, last, nil
}

// agent returns the agent that the request names as its model, or "" if that is provider/model.
func (r request) agent() string {
	if strings.Contains(r.Model, "/") {
		return ""
	}
	return r.Model
}

func (r request) choice() model.Choice {
	choice := model.Choice{Thinking: efforts[r.ReasoningEffort]}
	if r.agent() == "" {
		choice.Model = r.Model
	}
	return choice
}

func (c content) input(blobs *blob.Store) (journal.Input, error) {
	input := journal.Input{Source: "openai", Foreign: true} // A program may have put anything in it.
	for _, p := range c {
		switch p.Type {
		case "text":
			input.Text = paragraphs(input.Text, p.Text)
		case "image_url":
			_, encoded, _ := strings.Cut(p.ImageURL.URL, ";base64,")
			data, err := base64.StdEncoding.DecodeString(encoded)
			if err != nil || len(data) == 0 {
				return input, fault.Invalid.Mark(lang.Errorf("An image must be sent as a base64 data URL."))
			}
			image, err := blobs.PutForModel(data)
			if err != nil {
				return input, err
			}
			input.Images = append(input.Images, image)
		default:
			return input, fault.Invalid.Mark(lang.Errorf("Content of the type %.40q is not supported; send text and images.", p.Type))
		}
	}
	return input, nil
}

func paragraphs(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n\n" + b
}
