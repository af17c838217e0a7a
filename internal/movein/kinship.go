package movein

import (
	"cmp"
	"slices"
	"strings"

	"keel/internal/model/provider"
)

// The programs descend from each other, and this file has what two of them share.

// mainAgent picks, as OpenClaw and PicoClaw do, the agent that is marked, or else named main, or else first.
func mainAgent(all []node) (main node, others []node) {
	all = slices.DeleteFunc(all, func(entry node) bool { return entry.text("id") == "" })
	if len(all) == 0 {
		return node{}, nil
	}
	i := slices.IndexFunc(all, func(entry node) bool { return entry.on("default") })
	if i < 0 {
		i = max(0, slices.IndexFunc(all, func(entry node) bool { return entry.text("id") == "main" }))
	}
	main = all[i]
	return main, slices.Delete(all, i, i+1)
}

// primary returns a model that is written as a name, or as an object with its fallbacks.
func primary(model node) string { return cmp.Or(model.text(), model.text("primary")) }

// piService returns a service that OpenClaw and Molibot know by name, since they call models through one library.
func piService(name string, keys ...credential) service {
	preset := map[string]string{
		"google": "gemini", "moonshot": "kimi", "moonshotai": "kimi", "moonshotai-cn": "kimi-cn", "zai": "glm", "opencode": "opencode-zen",
	}[name]
	return service{id: name, name: name, preset: cmp.Or(preset, name), keys: keys}
}

// addVariables adds the keys that have their customary names in a .env file.
func (h *household) addVariables(variables map[string]string) {
	names := map[string]string{"GEMINI_API_KEY": "google", "MOONSHOT_API_KEY": "moonshot", "ZAI_API_KEY": "zai", "OPENCODE_API_KEY": "opencode"}
	for _, preset := range provider.Presets() {
		name := cmp.Or(names[preset.KeyEnv], preset.Name)
		names[preset.KeyEnv] = name
		key := credential{value: strings.TrimSpace(variables[preset.KeyEnv])}
		if key.value != "" && !slices.ContainsFunc(h.services, func(s service) bool { return len(s.keys) > 0 && (s.id == name || slices.Contains(s.keys, key)) }) {
			h.addService(piService(name, key))
		}
	}
}
