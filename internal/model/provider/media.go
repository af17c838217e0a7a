package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"keel/internal/lang"
	"keel/internal/model"
)

const (
	// These replies come whole, so nothing shows that one is making progress.
	drawPatience  = 5 * time.Minute
	soundPatience = 2 * time.Minute
	// MaxMedia limits the bytes of one.
	MaxMedia = 48 << 20
)

// A Drawing asks for a picture.
type Drawing struct {
	Prompt string
	// Shape is "square", "landscape" or "portrait". None leaves it to the model.
	Shape string
	// Sources are PNG, JPEG or WebP files to edit or to work from.
	Sources [][]byte
}

// An Utterance asks for speech.
type Utterance struct {
	Text, Voice string
	// Extension names the format that is wanted: ".mp3", ".ogg" or ".wav". Gemini gives only the last.
	Extension string
}

// A Work is what came of asking for a picture, speech or a transcript. It may have a Usage though there is an error.
// Where the service reports no tokens, that is an estimate, so that limits see the work all the same.
type Work struct {
	Data []byte
	// URL is where a picture is, if the service did not send its Data.
	URL string
	// Text is a transcript, or what the model said beside a picture.
	Text  string
	Usage model.Usage
}

// A studio is one protocol's way of asking for those.
type studio interface {
	draw(context.Context, Drawing) (Work, error)
	speak(context.Context, Utterance) (Work, error)
	transcribe(context.Context, []byte, model.Sound) (Work, error)
}

// CheckMedia reports why the provider's protocol has no pictures, speech or transcripts.
func (c *Client) CheckMedia() error {
	if c.Target.API == apiAnthropic {
		return failure(model.ClassInvalid, lang.T("The provider %s speaks Anthropic's protocol, which has no pictures, speech or transcripts; use an OpenAI-compatible one, or Gemini.", c.provider))
	}
	return nil
}

// Draw makes a picture.
func (c *Client) Draw(ctx context.Context, d Drawing) (Work, error) {
	estimate := model.Usage{Input: model.Tokens(d.Prompt), Output: model.ImageTokens}
	return c.work(ctx, drawPatience, estimate, func(ctx context.Context, s studio) (Work, error) { return s.draw(ctx, d) })
}

// Speak makes a recording.
func (c *Client) Speak(ctx context.Context, u Utterance) (Work, error) {
	estimate := model.Usage{Input: model.Tokens(u.Text)}
	return c.work(ctx, soundPatience, estimate, func(ctx context.Context, s studio) (Work, error) { return s.speak(ctx, u) })
}

// Transcribe returns what a recording says.
func (c *Client) Transcribe(ctx context.Context, recording []byte) (Work, error) {
	return c.work(ctx, soundPatience, model.Usage{}, func(ctx context.Context, s studio) (Work, error) {
		return s.transcribe(ctx, recording, model.SoundOf(recording))
	})
}

// Origin returns the scheme, host and port of the service.
func (c *Client) Origin() string { return origin(c.base.String()) }

func (c *Client) work(ctx context.Context, patience time.Duration, estimate model.Usage, do func(context.Context, studio) (Work, error)) (Work, error) {
	if err := c.CheckMedia(); err != nil {
		return Work{}, err
	}
	var s studio = openAIStudio{c}
	if c.Target.API == apiGemini {
		s = geminiStudio{c}
	}
	patience = cmp.Or(c.patience, patience)
	timed, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	work, err := do(timed, s)
	if err != nil && errors.Is(timed.Err(), context.DeadlineExceeded) {
		err = c.stalledFor(patience)
	}
	if estimate.Output += model.Tokens(work.Text); err == nil {
		work.Usage = cmp.Or(work.Usage, estimate)
	}
	return work, err
}

// post returns the whole body of a reply.
func (c *Client) post(ctx context.Context, path string, body payload) ([]byte, error) {
	response, err := c.sendWithAnyKey(ctx, http.MethodPost, path, "", body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, MaxMedia+1))
	switch {
	case err != nil:
		return nil, c.cutOff()
	case len(data) > MaxMedia:
		return nil, lang.Errorf("It is over the limit of %d MB.", MaxMedia>>20)
	}
	return data, nil
}

// postFor decodes a JSON reply, and returns its bytes too.
func (c *Client) postFor(ctx context.Context, path string, body payload, reply any) ([]byte, error) {
	data, err := c.post(ctx, path, body)
	if err == nil && json.Unmarshal(data, reply) != nil {
		err = c.notAnAPI()
	}
	return data, err
}

// emptyHanded explains a success that lacks what was asked for, as when a gateway puts its error in one.
func (c *Client) emptyHanded(said string) error {
	return failure(model.ClassRejected, lang.T("The provider %s answered without what was asked for (%s); check that the model does this kind of work.", c.provider, c.quote(refusal{status: http.StatusOK, message: said})))
}

func errorIn(body []byte) string {
	return parseRefusal(http.StatusOK, nil, body[:min(len(body), maxErrorBody)]).message
}

type object = map[string]any

func asJSON(value object) payload {
	data, _ := json.Marshal(value) // It holds only texts and bytes.
	return payload{data: data}
}
