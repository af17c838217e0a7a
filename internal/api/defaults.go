package api

import (
	"cmp"
	"context"

	"keel/internal/endpoint"
	"keel/internal/model"
	"keel/internal/permission"
)

// maxUploads is the maxItems of [NewMessage].
const maxUploads = 20

// Usual is what a session gets where it chooses nothing itself.
type Usual struct {
	model.Choice
	Mode       permission.Mode `json:"mode" enum:"read-only,ask,auto,full"`
	MaxUpload  int             `json:"max_upload" doc:"In bytes, for each file."`
	MaxUploads int             `json:"max_uploads" doc:"For each message."`
}

type usualInput struct {
	Agent     string `query:"agent"`
	ProjectID string `query:"project_id"`
}

func (s Sessions) defaultsRoute(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/defaults", "Get the model, thinking level and mode of a session that chooses none", s.defaults)
}

func (s Sessions) defaults(ctx context.Context, in *usualInput) (Usual, error) {
	agent := cmp.Or(in.Agent, permission.DefaultAgent)
	route, err := s.Engine.Models.Route(ctx, model.Choice{}, model.Choice{}, in.ProjectID, agent)
	if err != nil {
		return Usual{}, err
	}
	return Usual{Choice: model.Choice{Model: route.Models[0], Thinking: route.Thinking}, Mode: s.Engine.Agents.Mode(agent), MaxUpload: endpoint.MaxUpload, MaxUploads: maxUploads}, nil
}
