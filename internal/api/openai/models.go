package openai

import (
	"context"

	"keel/internal/endpoint"
)

// Agents returns the names of the agents, each of which is offered as a model.
type Agents func() []string

type modelList struct {
	Object string      `json:"object"`
	Data   []modelInfo `json:"data"`
}

type modelInfo struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int    `json:"created"`
	OwnedBy string `json:"owned_by"`
}

// Routes adds the list of models to the API.
func (names Agents) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /v1/models", "List the agents, as OpenAI models", func(context.Context, *struct{}) (modelList, error) {
		list := modelList{Object: "list"}
		for _, name := range names() {
			list.Data = append(list.Data, modelInfo{ID: name, Object: "model", OwnedBy: "keel"})
		}
		return list, nil
	})
}
