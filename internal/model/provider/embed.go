package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
)

// Embed returns a vector for each text, from an endpoint like OpenAI's. They all have one length.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := json.Marshal(map[string]any{"model": c.Target.Model, "input": texts, "encoding_format": "float"})
	if err != nil {
		return nil, err
	}
	var reply struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
	}
	if err := c.exchange(ctx, http.MethodPost, "embeddings", "", body, &reply); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	vectors := make([][]float32, len(texts))
	for _, each := range reply.Data {
		if 0 <= each.Index && each.Index < len(vectors) {
			vectors[each.Index] = each.Embedding
		}
	}
	for _, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return nil, c.notAnAPI()
		}
	}
	return vectors, nil
}
