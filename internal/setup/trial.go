package setup

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/model"
	"keel/internal/model/provider"
)

const (
	// Ollama is the provider that is looked for on this machine.
	Ollama = "ollama"
	// OllamaPatience is ample for a server there.
	OllamaPatience = 3 * time.Second
)

// A Trial is how a model answered a tiny request.
type Trial struct {
	Milliseconds int64  `json:"milliseconds"`
	Error        string `json:"error,omitempty" doc:"Why it does not work, if it does not."`
}

// try saves nothing. A failure is what the caller asked about, and so is no error.
func (s Setup) try(ctx context.Context, c Selection) Trial {
	began := time.Now()
	err := s.probe(ctx, c)
	trial := Trial{Milliseconds: time.Since(began).Milliseconds()}
	if err != nil {
		trial.Error = s.Vault.Redact(err.Error())
	}
	return trial
}

func (s Setup) probe(ctx context.Context, c Selection) error {
	client, err := provider.Open(c.Provider, c.Model, s.settings(c.Connection), nil)
	if err != nil {
		return fault.Invalid.Mark(err)
	}
	return onTheSpot(client.Probe(ctx, s.Count))
}

// onTheSpot does not send somebody who is typing a key elsewhere to do so. It marks a
// key that is refused or missing as [fault.Forbidden], so that only that is asked for again.
func onTheSpot(err error) error {
	if failure, ok := errors.AsType[*model.Error](err); ok && failure.Class == model.ClassAuth && failure.Cause != "" {
		return fault.Forbidden.Mark(errors.New(failure.Cause))
	}
	return fault.Invalid.Mark(err)
}

// localModels returns those of an Ollama, if one is running.
func (s Setup) localModels(ctx context.Context) Offered {
	ctx, cancel := context.WithTimeout(ctx, OllamaPatience)
	defer cancel()
	offered, _ := s.models(ctx, Connection{Provider: Ollama}) // Most people have none.
	return offered
}

// FirstToChat passes over the models that only embed or rank text, if there are
// others. A server's list says nothing of a model but its name.
func FirstToChat(models []string) string {
	if len(models) == 0 {
		return ""
	}
	cannot := regexp.MustCompile(`(?i)embed|rerank|minilm|\b(bge|gte|e5)\b`)
	return models[max(slices.IndexFunc(models, func(name string) bool { return !cannot.MatchString(name) }), 0)]
}
