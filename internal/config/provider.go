package config

import (
	"maps"
	"os"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model/provider"
)

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// DefaultModel returns "provider/model", or "" if nothing names one. The file
// outranks the environment, so that a choice that was saved always takes effect.
func (s *Store) DefaultModel() string {
	if model := s.Config().Model; model != "" {
		return model
	}
	return modelFromEnvironment()
}

func modelFromEnvironment() string {
	switch model, ownServer := getenv("KEEL_MODEL"), getenv("KEEL_BASE_URL") != ""; {
	case ownServer && model != "":
		return provider.FromEnv + "/" + model
	case ownServer, model != "":
		// Whoever names a server does not want another in its place.
		return model
	}
	for _, preset := range provider.Presets() {
		if preset.DefaultModel != "" && getenv(preset.KeyEnv) != "" {
			return preset.Name + "/" + preset.DefaultModel
		}
	}
	return ""
}

// Borrow has the store use another's providers in place of its own, so that no key
// need be copied. It must be called before the store is shared.
func (s *Store) Borrow(lender *Store) { s.lender = lender }

// Provider returns the settings of a table in the file, of "env" or of a bare
// preset, with the key and headers resolved. Its error is [fault.Invalid].
func (s *Store) Provider(name string) (provider.Settings, error) {
	if s.lender != nil {
		return s.lender.Provider(name)
	}
	settings, err := s.declared(name)
	if err == nil {
		err = s.resolveProvider(name, &settings)
	}
	if err != nil {
		return provider.Settings{}, fault.Invalid.Mark(err)
	}
	return settings, nil
}

// declared returns a provider as the owner wrote it.
func (s *Store) declared(name string) (provider.Settings, error) {
	if name != provider.FromEnv {
		config := s.Config()
		return config.Providers[name], config.checkProviderName(name)
	}
	settings := provider.Settings{BaseURL: getenv("KEEL_BASE_URL"), API: getenv("KEEL_API"), APIKey: getenv("KEEL_API_KEY")}
	if settings.BaseURL == "" {
		return settings, lang.Errorf("the provider \"env\" needs KEEL_BASE_URL; set it, or choose another model")
	}
	if err := settings.Validate(name); err != nil {
		return settings, lang.Errorf("check KEEL_BASE_URL, KEEL_API and KEEL_API_KEY: %w", err)
	}
	return settings, nil
}

func (c Config) checkProviderName(name string) error {
	names := append(slices.Sorted(maps.Keys(c.Providers)), provider.FromEnv)
	for _, preset := range provider.Presets() {
		names = append(names, preset.Name)
	}
	if slices.Contains(names, name) {
		return nil
	}
	if meant, ok := likely(name, names); ok {
		return lang.Errorf("unknown provider %q; did you mean %q?", name, meant)
	}
	return lang.Errorf("unknown provider %q; add [%s] with its base_url to config.toml", name, key{"providers", name})
}

func (s *Store) resolveProvider(name string, settings *provider.Settings) (err error) {
	table := key{"providers", name}
	if settings.APIKey == "" {
		settings.APIKey = getenv(settings.KeyEnv(name))
	} else if settings.APIKey, err = s.resolve(table.child("api_key"), settings.APIKey); err != nil {
		return err
	}
	settings.APIKeys = slices.Clone(settings.APIKeys)
	for i, value := range settings.APIKeys {
		if settings.APIKeys[i], err = s.resolve(table.child("api_keys"), value); err != nil {
			return err
		}
	}
	settings.Headers = maps.Clone(settings.Headers)
	for header, value := range settings.Headers {
		if settings.Headers[header], err = s.resolve(table.child("headers").child(header), value); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns the value that "env:NAME" or "secret:NAME" stands for, and
// any other value as it is.
func (s *Store) resolve(setting key, value string) (string, error) {
	switch source, name, found := strings.Cut(value, ":"); {
	case found && source == "env":
		if value = getenv(name); value == "" {
			return "", lang.Errorf("%s needs the environment variable %s; set it and start Keel again", setting, name)
		}
	case found && source == "secret":
		if value = (*s.secrets.current.Load())[name]; value == "" {
			return "", lang.Errorf("%s needs the secret %q; save it with `keel secret set %s`", setting, name, name)
		}
	}
	return value, nil
}
