package media

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"maps"
	"slices"
	"sync"
	"time"

	"keel/internal/doctor"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/provider"
)

// lookPatience leaves a local model time to load.
const lookPatience = 2 * time.Minute

// test gives one engine the smallest real piece of its route's work.
func (s Studio) test(ctx context.Context, route, name string) error {
	const rate = 16_000
	trial := map[string]job{
		"vision":        {do: s.look},
		"image":         s.drawing(provider.Drawing{Prompt: "A small blue circle on a white ground."}, "png"),
		"transcription": transcribing(provider.WAV(make([]byte, 2*rate), rate)), // A second of silence.
		"speech":        s.speaking("Hello.", ""),
	}[route]
	if err := s.Engine.CheckCaps(ctx, journal.RunID{}); err != nil {
		return err
	}
	_, err := s.try(ctx, journal.RunID{}, trial, name)
	return err
}

func (s Studio) look(ctx context.Context, c *provider.Client) (provider.Work, error) {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 64, 64))) // It is written to memory.
	picture, err := s.Engine.Blobs.PutImage(file.Bytes())
	if err != nil {
		return provider.Work{}, err
	}
	asked := &model.Message{Role: model.RoleUser, Parts: []model.Part{model.TextPart("Name this image's colour in one word."), {Kind: model.KindImage, Image: &picture}}}
	body, err := c.Encode(model.Request{Session: "trial", Messages: []*model.Message{asked}, Thinking: model.ThinkingOff}, nil)
	if err != nil {
		return provider.Work{}, err
	}
	timed, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	reply, err := c.Stream(timed, "trial", body, nil)
	if err != nil && timed.Err() != nil {
		err = lang.Errorf("%s did not answer in %s; check that its server is healthy.", c.Name(), lookPatience)
	}
	return provider.Work{Usage: reply.Usage}, err
}

// Examine tries each engine, but for those of pictures: one costs too much to make unasked.
func (s Studio) Examine(ctx context.Context) []doctor.Check {
	var (
		pending []*doctor.Check
		trials  sync.WaitGroup
	)
	engines := s.routes().Engines()
	for _, route := range slices.Sorted(maps.Keys(engines)) {
		for _, name := range engines[route] {
			check := &doctor.Check{Name: route}
			pending = append(pending, check)
			trials.Go(func() {
				fine, err := s.examine(ctx, route, name)
				if check.OK, check.Detail = err == nil, fine; err != nil {
					check.Detail = name + ": " + err.Error()
				}
			})
		}
	}
	trials.Wait()
	checks := make([]doctor.Check, len(pending))
	for i, check := range pending {
		checks[i] = *check
	}
	return checks
}

func (s Studio) examine(ctx context.Context, route, name string) (fine string, _ error) {
	client, err := s.Models.Client(name)
	switch {
	case err != nil:
		return "", err
	case route == "image":
		return lang.T("%s was not tried, since a picture costs money. Settings can test it, under Images and voice.", name), client.CheckMedia()
	}
	return lang.T("%s answers.", name), s.test(ctx, route, name)
}
