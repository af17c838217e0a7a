package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"keel/internal/model"
)

// Embed returns a vector for each text, from an endpoint like OpenAI's. They all have one length.
// The usage is an estimate if the endpoint reports none.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, model.Usage, error) {
	body, err := json.Marshal(map[string]any{"model": c.Target.Model, "input": texts, "encoding_format": "float"})
	if err != nil {
		return nil, model.Usage{}, err
	}
	var reply struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
		Usage struct {
			Tokens int `json:"prompt_tokens"`
		}
	}
	if err := c.exchange(ctx, http.MethodPost, "embeddings", "", body, &reply); err != nil {
		return nil, model.Usage{}, cmp.Or(ctx.Err(), err)
	}
	vectors := make([][]float32, len(texts))
	for _, each := range reply.Data {
		if 0 <= each.Index && each.Index < len(vectors) {
			vectors[each.Index] = each.Embedding
		}
	}
	for _, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return nil, model.Usage{}, c.notAnAPI()
		}
	}
	return vectors, model.Usage{Input: cmp.Or(max(0, reply.Usage.Tokens), model.Tokens(strings.Join(texts, " ")))}, nil
}
