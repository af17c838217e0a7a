package provider

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"

	"keel/internal/model"
)

// listedAs has the catalogue's name for each preset that is in it. A region with
// no list of its own borrows another's, though its prices may differ.
var listedAs = map[string]catwalk.InferenceProvider{
	"anthropic": "anthropic", "openai": "openai", "openai-chat": "openai", "gemini": "gemini", "gemini-chat": "gemini",
	"deepseek": "deepseek", "openrouter": "openrouter", "xai": "xai", "groq": "groq",
	"kimi": "moonshot", "kimi-cn": "moonshot", "kimi-coding": "kimi-coding",
	"qwen": "alibaba-singapore", "qwen-cn": "alibaba-singapore", "qwen-us": "alibaba-us",
	"glm": "zai", "glm-coding": "zai", "glm-cn": "zhipu", "glm-coding-cn": "zhipu-coding",
	"minimax": "minimax", "minimax-messages": "minimax", "minimax-cn": "minimax-china", "minimax-messages-cn": "minimax-china",
	"opencode-zen": "opencode-zen", "opencode-go": "opencode-go",
}

// catalogue has the window and the price of each known service's models. It is
// slow to load, so only the first request to such a service does that.
var catalogue = sync.OnceValue(func() map[catwalk.InferenceProvider]map[string]model.Traits {
	wanted, all := slices.Collect(maps.Values(listedAs)), map[catwalk.InferenceProvider]map[string]model.Traits{}
	for _, service := range embedded.GetAll() {
		if slices.Contains(wanted, service.ID) {
			all[service.ID] = map[string]model.Traits{}
			for _, m := range service.Models {
				all[service.ID][m.ID] = model.Traits{Window: int(m.ContextWindow), Price: priceOf(m)}
			}
		}
	}
	return all
})

// priceOf tells the two cached prices apart by their size, since the catalogue
// puts them in either order: a read is cheaper than fresh input, a write dearer.
func priceOf(m catwalk.Model) model.Price {
	price := model.Price{Input: m.CostPer1MIn, CacheRead: m.CostPer1MIn, CacheWrite: m.CostPer1MIn, Output: m.CostPer1MOut}
	for _, cached := range []float64{m.CostPer1MInCached, m.CostPer1MOutCached} {
		if cached > 0 {
			price.CacheRead, price.CacheWrite = min(price.CacheRead, cached), max(price.CacheWrite, cached)
		}
	}
	return price
}

// listed returns what the catalogue knows of a preset's model. A name with no date
// stands for the latest that has one.
func listed(preset, id string) model.Traits {
	service, known := listedAs[preset]
	if !known {
		return model.Traits{}
	}
	models, latest := catalogue()[service], ""
	if traits, ok := models[id]; ok {
		return traits
	}
	for dated := range models {
		if len(dated) == len(id+"-20060102") && dated[:len(id)+3] == id+"-20" {
			latest = max(latest, dated)
		}
	}
	return models[latest]
}

// Traits implements [model.Model]. The settings outrank the catalogue.
func (c *Client) Traits() model.Traits { return c.traits() }

func (c *Client) findTraits(own ModelSettings) model.Traits {
	t := listed(c.preset.Name, c.Target.Model)
	t.Window, t.MaxOutput, t.Vision = cmp.Or(c.contextWindow, t.Window), c.Target.MaxOutput, c.Target.Vision
	if own.Input > 0 || own.Output > 0 {
		t.Price = model.Price{Input: own.Input, CacheRead: cmp.Or(own.CacheRead, own.Input), CacheWrite: cmp.Or(own.CacheWrite, own.Input), Output: own.Output}
	}
	if t.Priced = t.Price != (model.Price{}); own.PerRequest != nil {
		t.Price.PerRequest, t.Priced = *own.PerRequest, true
	}
	return t
}
