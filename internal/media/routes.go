package media

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/setup"
)

// Dictation is what a recording says.
type Dictation struct {
	Text string `json:"text"`
}

// Recital is a text to be spoken.
type Recital struct {
	Text string `json:"text" doc:"Plain words, up to 4,096 characters."`
}

// EngineTest names an engine to test. It need not be in its route yet.
type EngineTest struct {
	Route  string `json:"route" enum:"vision,image,transcription,speech"`
	Engine string `json:"engine" maxLength:"200" doc:"provider/model"`
}

type recording struct {
	Type string `header:"Content-Type"`
	Body []byte
}

// Routes adds dictation, reading aloud and the test of an engine to the API. None of them stores anything but usage.
func (s Studio) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/media/transcriptions", "Get the words of a recording", func(ctx context.Context, in *struct{ RawBody []byte }) (Dictation, error) {
		text, err := s.Transcribe(ctx, journal.RunID{}, in.RawBody)
		return Dictation{text}, err
	}, endpoint.Upload)
	endpoint.Raw(api, "POST /api/media/speech", "Get a text as MP3 or WAV", func(ctx context.Context, in *struct{ Body Recital }) (*recording, error) {
		data, err := s.speak(ctx, journal.RunID{}, in.Body.Text, "")
		return &recording{model.SoundOf(data).MediaType, data}, err
	}, endpoint.Produces("audio/*", &huma.Schema{Type: "string", Format: "binary"}))
	endpoint.JSON(api, "POST /api/media/test", "Give one engine a small piece of real work", func(ctx context.Context, in *struct{ Body EngineTest }) (setup.Trial, error) {
		began := time.Now()
		err := s.test(ctx, in.Body.Route, in.Body.Engine)
		trial := setup.Trial{Milliseconds: time.Since(began).Milliseconds()}
		if err != nil {
			trial.Error = s.Engine.Vault.Redact(err.Error())
		}
		return trial, nil
	})
}
