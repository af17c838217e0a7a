package setup

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/model"
	"keel/internal/model/provider"
	"keel/internal/store"
)

// A Model is one that a provider offers now, or else why it could not be asked.
type Model struct {
	Name   string      `json:"name" doc:"provider/model; beside an error, the provider's alone."`
	Window int         `json:"context_window,omitempty" doc:"Absent if it is not known."`
	Price  model.Price `json:"price,omitzero" doc:"In US dollars for a million tokens; absent if it is not known."`
	Error  string      `json:"error,omitempty"`
}

type discoveryInput struct {
	Provider string `query:"provider" doc:"Ask only this one, which need not be set up."`
	endpoint.Paging
}

// discover asks providers for their models. One that is down hides no other's.
func (s Setup) discover(ctx context.Context, in *discoveryInput) (store.Page[Model], error) {
	names := []string{in.Provider}
	if in.Provider == "" {
		names = s.usable()
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	found := make([][]Model, len(names))
	var asking sync.WaitGroup
	for i, name := range names {
		asking.Go(func() { found[i] = s.offeredBy(ctx, name) })
	}
	asking.Wait()

	if in.Provider != "" && len(found[0]) == 1 && found[0][0].Error != "" { // It has no others to stand among.
		return store.Page[Model]{}, fault.Invalid.Mark(errors.New(found[0][0].Error))
	}
	all := slices.DeleteFunc(append([]Model{}, slices.Concat(found...)...), func(m Model) bool { return m.Name <= in.Cursor })
	slices.SortFunc(all, func(a, b Model) int { return strings.Compare(a.Name, b.Name) })
	return store.Paged(slices.Compact(all), in.Limit, func(m Model) string { return m.Name }), nil
}

// usable lists the providers that have a table, are the default's, or are the
// first with a key in the environment.
func (s Setup) usable() []string {
	names := slices.Collect(maps.Keys(s.Config.Config().Providers))
	if name, _, ok := strings.Cut(s.Config.DefaultModel(), "/"); ok {
		names = append(names, name)
	}
	seen := map[string]bool{"": true}
	for _, preset := range provider.Presets() {
		if !seen[preset.KeyEnv] && os.Getenv(preset.KeyEnv) != "" {
			names = append(names, preset.Name)
		}
		seen[preset.KeyEnv] = true
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s Setup) offeredBy(ctx context.Context, name string) (models []Model) {
	settings, err := s.Config.Provider(name)
	var ids []string
	if err == nil {
		ids, err = provider.ListModels(ctx, name, settings)
	}
	if err != nil {
		return []Model{{Name: name, Error: s.Vault.Redact(err.Error())}}
	}
	for _, id := range ids {
		if client, err := provider.Open(name, id, settings, nil); err == nil { // It was opened to list them.
			models = append(models, Model{Name: client.Name(), Window: client.Traits().Window, Price: client.Traits().Price})
		}
	}
	return models
}
