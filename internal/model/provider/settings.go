// Package provider connects to the services that host models. A preset, or
// just a base URL, is enough to reach one. Each request is attempted once, and
// fails with a class that says what to do next and a sentence that a person
// can act on, which never holds the key.
package provider

import (
	"cmp"
	"maps"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"keel/internal/lang"
	"keel/internal/model/wire"
)

// FromEnv names the provider that KEEL_BASE_URL describes.
const FromEnv = "env"

// Settings are one [providers.NAME] table of the config. What is left empty
// comes from the preset.
type Settings struct {
	// Preset defaults to the table's name, or else to the one for BaseURL's host.
	Preset  string `toml:"preset,omitempty"`
	API     string `toml:"api,omitempty" oneof:"openai openai-responses anthropic gemini"`
	BaseURL string `toml:"base_url,omitempty"`
	// APIKey is the key itself. The environment is not consulted here.
	APIKey string `toml:"api_key,omitempty"`
	// APIKeys are more keys, for when that one is refused, limited or spent.
	APIKeys       []string          `toml:"api_keys,omitempty"`
	ContextWindow int               `toml:"context_window,omitempty"`
	MaxOutput     int               `toml:"max_output,omitempty"`
	Vision        *bool             `toml:"vision,omitempty"`
	Headers       map[string]string `toml:"headers,omitempty"`
	// IdleTimeout is how many seconds a reply may go without progress.
	IdleTimeout int                      `toml:"idle_timeout,omitempty"`
	Rules       Rules                    `toml:"rules,omitempty"`
	Models      map[string]ModelSettings `toml:"models,omitempty"`
}

// ModelSettings outrank the provider's, and the catalogue, for one model.
type ModelSettings struct {
	ContextWindow int `toml:"context_window,omitempty"`
	// These are prices, in US dollars for a million tokens.
	Input      float64 `toml:"input,omitempty"`
	CacheRead  float64 `toml:"cache_read,omitempty"`
	CacheWrite float64 `toml:"cache_write,omitempty"`
	Output     float64 `toml:"output,omitempty"`
	// PerRequest is in US dollars. Zero, unlike none, says that the model is free.
	PerRequest *float64 `toml:"per_request,omitempty"`
}

// keys returns the keys in order. With none, there is one that is empty.
func (s Settings) keys() (keys []string) {
	for _, key := range append([]string{s.APIKey}, s.APIKeys...) {
		if key = strings.TrimSpace(key); key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return []string{""}
	}
	return keys
}

// Rules are the ways in which services that share a protocol differ.
type Rules = wire.Rules

// Validate reports the first setting of the named provider that cannot work.
func (s Settings) Validate(name string) error {
	table := "providers." + name
	if err := s.validateChoices(table); err != nil {
		return err
	}
	if _, known := s.PresetFor(name); !known && s.BaseURL == "" {
		return lang.Errorf("%s needs a base_url, or a preset out of: %s", table, strings.Join(presetNames(), ", "))
	}
	if base, err := url.Parse(s.BaseURL); s.BaseURL != "" &&
		(err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https") {
		return lang.Errorf("%s.base_url must be an http or https URL, such as http://localhost:11434/v1", table)
	}
	for _, number := range []struct {
		key   string
		value int
	}{{"context_window", s.ContextWindow}, {"max_output", s.MaxOutput}, {"idle_timeout", s.IdleTimeout}, {"rules.max_images", s.Rules.MaxImages}} {
		if number.value < 0 {
			return lang.Errorf("%s.%s cannot be negative", table, number.key)
		}
	}
	for id, m := range s.Models {
		for _, number := range []float64{float64(m.ContextWindow), m.Input, m.CacheRead, m.CacheWrite, m.Output, *cmp.Or(m.PerRequest, new(0.0))} {
			if number < 0 {
				return lang.Errorf("%s.%s cannot be negative", table, "models."+id)
			} else if math.IsInf(number, 0) || math.IsNaN(number) { // No cost could be recorded: JSON has neither.
				return lang.Errorf("%s takes an ordinary number", table+".models."+id)
			}
		}
	}
	if strings.ContainsFunc(strings.Join(s.keys(), ""), unicode.IsControl) {
		return lang.Errorf("%s.api_key holds a line break or another control character; paste the key again", table)
	}
	for _, header := range slices.Sorted(maps.Keys(s.Headers)) {
		if !httpguts.ValidHeaderFieldName(header) || strings.ContainsFunc(s.Headers[header], unicode.IsControl) {
			return lang.Errorf("%s.headers: %q is not a valid HTTP header", table, header)
		}
	}
	if header := s.Rules.SessionHeader; header != "" && !httpguts.ValidHeaderFieldName(header) {
		return lang.Errorf("%s.rules.session_header: %q is not a valid HTTP header", table, header)
	}
	return nil
}

func (s Settings) validateChoices(table string) error {
	if err := oneOf(table+".preset", s.Preset, presetNames()); err != nil {
		return err
	}
	if err := oneOf(table+".api", s.API, []string{apiChat, apiResponses, apiAnthropic, apiGemini}); err != nil {
		return err
	}
	for field, value := range reflect.ValueOf(s.Rules).Fields() {
		if allowed := field.Tag.Get("oneof"); allowed != "" && value.String() != "" {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if err := oneOf(table+".rules."+key, value.String(), strings.Fields(allowed)); err != nil {
				return err
			}
		}
	}
	return nil
}

func oneOf(key, value string, allowed []string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return lang.Errorf("%s cannot be %q; use one of: %s", key, value, strings.Join(allowed, " | "))
}
