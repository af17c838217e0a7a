// Package media makes pictures, speech and transcripts. Each has a route: engines that are
// tried in order until one succeeds. Every request that is answered is counted, and none is
// made once a cap is spent.
package media

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"unicode/utf8"

	"keel/internal/config"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/provider"
	"keel/internal/model/router"
)

// The limits of OpenAI, which other services follow.
const (
	maxRecording = 25 << 20
	maxUtterance = 4096
)

// A Studio does that work, with the routes as they are at each request.
type Studio struct {
	Config *config.Store
	Models router.Router
	Engine *engine.Engine
}

// A job is one piece of work, which any engine of its route can be given.
type job struct {
	route string
	do    func(context.Context, *provider.Client) (provider.Work, error)
}

func (s Studio) routes() config.Routes {
	s.Config.Refresh()
	return s.Config.Config().Routes
}

// run gives a job to each engine in turn, on the account of a run, or of none.
func (s Studio) run(ctx context.Context, payer journal.RunID, j job) (provider.Work, error) {
	engines := s.routes().Engines()[j.route]
	if len(engines) == 0 {
		return provider.Work{}, fault.Conflict.Mark(lang.Errorf("No engine is set up for this. Add one to routes.%s in config.toml, or in Settings under Images and voice.", j.route))
	}
	if err := s.Engine.CheckCaps(ctx, payer); err != nil {
		return provider.Work{}, err
	}
	work, err := model.FirstOf(ctx, engines, func(name string) (provider.Work, error) { return s.try(ctx, payer, j, name) })
	if err != nil && ctx.Err() == nil {
		err = fault.Unavailable.Mark(errors.New(s.Engine.Vault.Redact(err.Error())))
	}
	return work, err
}

func (s Studio) try(ctx context.Context, payer journal.RunID, j job, name string) (provider.Work, error) {
	client, err := s.Models.Client(name)
	if err != nil {
		return provider.Work{}, err
	}
	work, err := j.do(ctx, client)
	if err == nil || work.Usage != (model.Usage{}) {
		if err := s.Engine.Spend(ctx, payer, client, work.Usage); err != nil { // What has been paid for is not thrown away over that.
			slog.Error("cannot count a request", "model", name, "error", err)
		}
	}
	return work, err
}

// Transcribe returns what a recording says, which is never empty.
func (s Studio) Transcribe(ctx context.Context, payer journal.RunID, recording []byte) (string, error) {
	switch sound := model.SoundOf(recording); {
	case len(recording) > maxRecording:
		return "", fault.TooLarge.Mark(lang.Errorf("The recording is over the limit of %d MB.", maxRecording>>20))
	case sound.MediaType == model.Silk:
		return "", fault.Invalid.Mark(lang.Errorf("The recording is in the SILK format of WeChat and QQ, which no service transcribes."))
	case sound.MediaType == "":
		return "", fault.Invalid.Mark(lang.Errorf("That is not a recording in Ogg, MP3, WAV, M4A, WebM, FLAC, AAC or AMR."))
	}
	work, err := s.run(ctx, payer, transcribing(recording))
	text := strings.TrimSpace(work.Text)
	if err == nil && text == "" {
		err = fault.Invalid.Mark(Silence{})
	}
	return text, err
}

// Silence is the error for a recording that has no words.
type Silence struct{}

func (Silence) Error() string { return lang.T("No speech was found in the recording.") }

func transcribing(recording []byte) job {
	return job{"transcription", func(ctx context.Context, c *provider.Client) (provider.Work, error) {
		return c.Transcribe(ctx, recording)
	}}
}

// speak returns a recording of a text, in the format that an extension names if the engine has that.
func (s Studio) speak(ctx context.Context, payer journal.RunID, text, extension string) ([]byte, error) {
	switch length := utf8.RuneCountInString(text); {
	case strings.TrimSpace(text) == "":
		return nil, fault.Invalid.Mark(lang.Errorf("There is no text to speak."))
	case length > maxUtterance:
		return nil, fault.TooLarge.Mark(lang.Errorf("The text has %d characters, and the limit is %d. Speak it in parts.", length, maxUtterance))
	}
	work, err := s.run(ctx, payer, s.speaking(text, extension))
	return work.Data, err
}

func (s Studio) speaking(text, extension string) job {
	return job{"speech", func(ctx context.Context, c *provider.Client) (provider.Work, error) {
		return c.Speak(ctx, provider.Utterance{Text: s.Engine.Vault.Redact(text), Voice: s.routes().Voices[c.Name()], Extension: cmp.Or(extension, ".mp3")})
	}}
}
