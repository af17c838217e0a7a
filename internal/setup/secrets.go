package setup

import (
	"context"
	"maps"
	"slices"
	"strings"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/secret"
	"keel/internal/store"
)

// MaxSecret is the size of the largest secret. Linux takes twice that in a variable.
const MaxSecret = 64 << 10

// A Secret is what a list says of one.
type Secret struct {
	Name string `json:"name"`
}

// A SecretValue is a secret itself.
type SecretValue struct {
	Value string `json:"value"`
}

type byName struct {
	Name string `path:"name"`
}

type newSecret struct {
	Name string `path:"name" doc:"If it is new, the name of an environment variable."`
	Body SecretValue
}

type revealed struct {
	CacheControl string `header:"Cache-Control"`
	Body         SecretValue
}

func (s Setup) secretRoutes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/secrets", "List the names of the secrets", func(_ context.Context, in *endpoint.Paging) (store.Page[Secret], error) {
		rest := []Secret{}
		for _, name := range slices.Sorted(maps.Keys(s.Config.Secrets())) {
			if name > in.Cursor {
				rest = append(rest, Secret{name})
			}
		}
		return store.Paged(rest, in.Limit, func(last Secret) string { return last.Name }), nil
	})
	endpoint.Action(api, "PUT /api/secrets/{name}", "Save a secret", func(_ context.Context, in *newSecret) error {
		return s.saveSecret(in.Name, in.Body.Value)
	})
	endpoint.Action(api, "DELETE /api/secrets/{name}", "Remove a secret", func(_ context.Context, in *byName) error {
		if _, err := s.secret(in.Name); err != nil {
			return err
		} else if s.Config.Config().Database.URL == "secret:"+in.Name {
			return fault.Conflict.Mark(lang.Errorf("%s holds the database's URL, and Keel cannot start without it. Change database.url first.", in.Name))
		}
		return s.Config.SetSecret(in.Name, "")
	})
	endpoint.Raw(api, "POST /api/secrets/{name}/reveal", "Get a secret's value", func(_ context.Context, in *byName) (*revealed, error) {
		value, err := s.secret(in.Name)
		return &revealed{"no-store", SecretValue{value}}, err
	})
}

func (s Setup) secret(name string) (string, error) {
	value, found := s.Config.Secrets()[name]
	if !found {
		return "", fault.NotFound.Mark(lang.Errorf("There is no secret %.100q; `keel secret list` names them.", name))
	}
	return value, nil
}

// saveSecret does not quote a bad name, which may be NAME=value.
func (s Setup) saveSecret(name, value string) error {
	_, known := s.Config.Secrets()[name]
	switch {
	case strings.EqualFold(name, secret.TokenName):
		return fault.Invalid.Mark(lang.Errorf("%s is the API's token, and is set in the environment; choose another name.", secret.TokenName))
	case !known && !s.Config.RefersTo(name) && !isVariableName(name):
		return fault.Invalid.Mark(lang.Errorf("A secret's name is that of an environment variable, such as GITHUB_TOKEN: up to 100 letters, digits and underscores, with no digit first."))
	case len(value) > MaxSecret:
		return fault.TooLarge.Mark(lang.Errorf("The secret is over the limit of %d KB.", MaxSecret>>10))
	case strings.TrimSpace(value) == "" || strings.ContainsRune(value, 0):
		return fault.Invalid.Mark(lang.Errorf("A secret must be text, and not empty."))
	}
	return s.Config.SetSecret(name, value)
}

func isVariableName(name string) bool {
	const first = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
	return len(name) <= 100 && strings.IndexAny(name, first) == 0 && strings.Trim(name, first+"0123456789") == ""
}
