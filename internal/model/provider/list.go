package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	listTimeout = 30 * time.Second
	maxListBody = 16 << 20
)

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
	var response *http.Response
	for again := true; again; {
		key, _ := c.keys.choose()
		response, err = c.send(limited, key, http.MethodGet, c.endpoint("models", c.api.listQuery), "models", nil)
		again = hasNextKey(c.keys.judge(key, err))
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	defer response.Body.Close()
	var list struct{ Data, Models []listedModel }
	if json.NewDecoder(io.LimitReader(response.Body, maxListBody)).Decode(&list) != nil {
		return nil, cmp.Or[error](ctx.Err(), c.notAnAPI())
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
