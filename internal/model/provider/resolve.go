package provider

import (
	"cmp"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"keel/internal/model/wire"
)

// PresetFor returns the preset behind the named provider, if it has one.
func (s Settings) PresetFor(name string) (Preset, bool) {
	i := slices.IndexFunc(presets, func(p Preset) bool { return p.Name == cmp.Or(s.Preset, name) })
	if i < 0 {
		return presetAt(s.BaseURL, s.API)
	}
	// A service's other protocols have presets, and paths, of their own.
	if named := presets[i]; s.API != "" && s.API != named.API {
		if sibling, _ := presetAt(named.BaseURL, s.API); sibling.API == s.API {
			return sibling, true
		}
	}
	return presets[i], true
}

// KeyEnv returns the preset's usual variable, but only for the preset's own
// scheme, host and port. That key was set for one service, and a table that
// borrows the preset's rules for a proxy has not been given it.
func (s Settings) KeyEnv(name string) string {
	preset, _ := s.PresetFor(name)
	if s.BaseURL != "" && origin(s.BaseURL) != origin(preset.BaseURL) {
		return ""
	}
	return preset.KeyEnv
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// presetAt returns the preset on a URL's host that fits best: by its protocol
// first, then by its path.
func presetAt(baseURL, apiName string) (best Preset, found bool) {
	host, path := splitURL(baseURL)
	bestFit := 0
	for _, preset := range presets {
		presetHost, presetPath := splitURL(preset.BaseURL)
		if presetHost != host {
			continue
		}
		fit := 1
		if preset.API == apiName {
			fit += 2
		}
		if presetPath == path {
			fit++
		}
		if fit > bestFit {
			best, bestFit = preset, fit
		}
	}
	return best, bestFit > 0
}

func splitURL(address string) (host, path string) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "", ""
	}
	return strings.Replace(strings.ToLower(parsed.Host), "127.0.0.1", "localhost", 1), strings.TrimRight(parsed.Path, "/")
}

// target decides how a model is spoken to. The protocol's rules come first,
// then those of the model's family, the preset's and the user's own.
func (s Settings) target(name, modelID string, preset Preset) (wire.Target, api) {
	apiName := cmp.Or(preset.API, apiChat)
	for _, f := range preset.families {
		if f.use != "" && f.holds(modelID) {
			apiName = f.use
		}
	}
	apiName = cmp.Or(s.API, apiName)
	spoken := apiFor(apiName, modelID)
	target := wire.Target{Origin: name + "/" + modelID, API: apiName, Model: modelID, Rules: spoken.rules}
	for _, f := range slices.Concat(families, preset.families, []family{{maxOutput: s.MaxOutput, rules: s.Rules}}) {
		if (f.over == "" || f.over == apiName) && f.holds(modelID) {
			target.MaxOutput = cmp.Or(f.maxOutput, target.MaxOutput)
			override(&target.Rules, f.rules)
		}
	}
	if apiName == apiChat {
		target.Rules.ResultImages = "" // Its tool messages hold only text.
	}
	target.Vision = *cmp.Or(s.Vision, new(!matches(textModels, modelID)))
	return target, spoken
}

func override(rules *Rules, with Rules) {
	to, from := reflect.ValueOf(rules).Elem(), reflect.ValueOf(with)
	for i := range from.NumField() {
		if !from.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
}
