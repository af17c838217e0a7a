package config

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model/provider"
)

type secrets map[string]string

func (secrets) validate() error { return nil }

// Secrets returns secrets.toml. The map is shared, and must not be changed.
func (s *Store) Secrets() map[string]string { return *s.secrets.current.Load() }

// SetSecret saves the value of "secret:NAME". An empty value removes it.
func (s *Store) SetSecret(name, value string) error {
	if name == "" {
		return fault.Invalid.Mark(lang.Errorf("a secret needs a name"))
	}
	return s.SetSecrets(secrets{name: value})
}

// SetSecrets saves several secrets, or none. An empty value removes one.
func (s *Store) SetSecrets(values map[string]string) error {
	return s.secrets.update(func(all *secrets) error {
		if *all == nil {
			*all = secrets{}
		}
		for name, value := range values {
			if (*all)[name] = strings.TrimSpace(value); (*all)[name] == "" {
				delete(*all, name)
			}
		}
		return nil
	})
}

// sensitive returns a provider's settings that may be a secret or hold one, as written.
func sensitive(p provider.Settings) map[string]string {
	values := map[string]string{"api_key": p.APIKey, "base_url": p.BaseURL}
	for i, key := range p.APIKeys {
		values["api_key_"+strconv.Itoa(i+1)] = key
	}
	maps.Copy(values, p.Headers)
	return values
}

// Sensitive yields each setting that may be a secret or hold one, by a name such
// as "local.api_key", with references resolved.
func (s *Store) Sensitive(yield func(name, value string) bool) {
	if s.lender != nil {
		s.lender.Sensitive(yield)
		return
	}
	providers := map[string]provider.Settings{}
	maps.Copy(providers, s.Config().Providers)
	providers[provider.FromEnv], _ = s.declared(provider.FromEnv) // An unusable provider's key is secret all the same.
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		p := providers[name]
		values := sensitive(p)
		if p.APIKey == "" {
			values["api_key"] = getenv(p.KeyEnv(name))
		}
		for _, setting := range slices.Sorted(maps.Keys(values)) {
			if value, _ := s.resolve(nil, values[setting]); value != "" && !yield(name+"."+setting, value) {
				return
			}
		}
	}
	for name, account := range s.Config().Channels {
		for setting, written := range account.credentials() {
			if value, _ := s.resolve(nil, written); value != "" && !yield(name+"."+setting, value) {
				return
			}
		}
	}
	for setting, written := range s.Config().Web.credentials() {
		if value, _ := s.resolve(nil, written); value != "" && !yield(setting, value) {
			return
		}
	}
	if url, _ := s.DatabaseURL(); url != "" && !yield("database.url", url) {
		return
	}
	s.sensitiveMCP(yield)
}
