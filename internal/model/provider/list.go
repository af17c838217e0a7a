package provider

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
)

const listTimeout = 30 * time.Second

type listedModel struct {
	ID string `json:"id"`
	// Gemini has these instead.
	Name    string   `json:"name"`
	Methods []string `json:"supportedGenerationMethods"`
}

// ListModels returns the ids of the named provider's models, in its own order.
func ListModels(ctx context.Context, name string, s Settings) ([]string, error) {
	c, err := Open(name, "", s, nil)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var list struct{ Data, Models []listedModel }
	if err := c.exchange(limited, http.MethodGet, "models", c.api.listQuery, nil, &list); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if list.Data == nil { // llama.cpp sends both.
		list.Data = list.Models
	}
	var ids []string
	for _, m := range list.Data {
		id := cmp.Or(m.ID, strings.TrimPrefix(m.Name, "models/"))
		if id != "" && (m.Methods == nil || slices.Contains(m.Methods, "generateContent")) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
