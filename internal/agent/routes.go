package agent

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/config"
	"keel/internal/config/configapi"
	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/store"
)

// An Endpoint serves the agents, their files and the primers.
type Endpoint struct {
	*Roster
	// Place decides where a session works, from a project's id or a directory.
	Place func(ctx context.Context, project, dir string) (journal.Created, error)
}

// Instructions are what an instruction file holds.
type Instructions struct {
	Text   string  `json:"text" maxLength:"200000" doc:"Empty if there is no such file."`
	Before *string `json:"before,omitempty" doc:"In a change, the text that it was made from. If the file no longer holds that, the answer is 409."`
}

// ToolNames are all that an agent's setting "tools" can hold.
type ToolNames struct {
	Names []string `json:"names" nullable:"false"`
}

// ByFile is the input of a route that names one of an agent's files.
type ByFile struct {
	endpoint.ByID
	Name string `path:"name" enum:"PERSONA.md,USER.md"`
}

type withBody[T any] struct {
	endpoint.ByID
	Body T
}

// Routes adds them to the API.
func (e Endpoint) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/agents", "List the agents", func(_ context.Context, in *endpoint.Paging) (store.Page[Profile], error) {
		rest := []Profile{}
		for _, name := range e.Names() {
			if name > in.Cursor {
				rest = append(rest, Profile{name, e.Config.Config().Agents[name]})
			}
		}
		return store.Paged(rest, in.Limit, func(last Profile) string { return last.ID }), nil
	})
	endpoint.JSON(api, "GET /api/agent-templates", "List the agents to start from", func(_ context.Context, in *endpoint.Paging) (store.Page[Template], error) {
		rest := slices.DeleteFunc(Templates(), func(t Template) bool { return t.ID <= in.Cursor })
		return store.Paged(rest, in.Limit, func(last Template) string { return last.ID }), nil
	})
	endpoint.JSON(api, "POST /api/agents", "Create an agent", func(_ context.Context, in *struct{ Body NewAgent }) (Profile, error) {
		return e.Add(in.Body)
	}, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "GET /api/agents/{id}", "Get an agent", func(_ context.Context, in *endpoint.ByID) (Profile, error) {
		return e.Get(in.ID)
	})
	endpoint.JSON(api, "PATCH /api/agents/{id}", "Change an agent with a JSON merge patch", func(_ context.Context, in *withBody[configapi.Patch]) (Profile, error) {
		return e.Change(in.ID, in.Body)
	})
	endpoint.Action(api, "DELETE /api/agents/{id}", "Remove an agent, and keep its files and sessions", func(_ context.Context, in *endpoint.ByID) error {
		return e.Remove(in.ID)
	})
	e.fileRoutes(api)
	e.avatarRoutes(api)
	e.promptRoutes(api)
}

func (e Endpoint) fileRoutes(api *endpoint.API) {
	read := func(path string) (Instructions, error) {
		text, err := readOwn(path)
		return Instructions{Text: text}, err
	}
	endpoint.JSON(api, "GET /api/agents/{id}/files/{name}", "Get an agent's instruction file", func(_ context.Context, in *ByFile) (Instructions, error) {
		if err := e.Check(in.ID); err != nil {
			return Instructions{}, err
		}
		return read(filepath.Join(e.Home.Agent(in.ID), in.Name))
	})
	type newFile struct {
		ByFile
		Body Instructions
	}
	endpoint.Action(api, "PUT /api/agents/{id}/files/{name}", "Replace an agent's instruction file", func(_ context.Context, in *newFile) error {
		if err := e.Check(in.ID); err != nil {
			return err
		}
		return in.Body.save(filepath.Join(e.Home.Agent(in.ID), in.Name))
	})
	endpoint.JSON(api, "GET /api/user", "Get what all agents know of the user", func(context.Context, *struct{}) (Instructions, error) {
		return read(e.userFile())
	})
	endpoint.Action(api, "PUT /api/user", "Replace what all agents know of the user", func(_ context.Context, in *struct{ Body Instructions }) error {
		return in.Body.save(e.userFile())
	})
}

func (e Endpoint) avatarRoutes(api *endpoint.API) {
	type image struct {
		Type    string `header:"Content-Type"`
		Options string `header:"X-Content-Type-Options"`
		Body    []byte
	}
	endpoint.Raw(api, "GET /api/agents/{id}/avatar", "Get an agent's image", func(_ context.Context, in *endpoint.ByID) (*image, error) {
		data, mediaType, err := e.Avatar(in.ID)
		return &image{mediaType, "nosniff", data}, err
	}, endpoint.Produces("image/*", &huma.Schema{Type: "string", Format: "binary"}))
	type upload struct {
		endpoint.ByID
		RawBody []byte `contentType:"image/*"`
	}
	endpoint.Action(api, "PUT /api/agents/{id}/avatar", "Give an agent an image", func(_ context.Context, in *upload) error {
		return e.SetAvatar(in.ID, in.RawBody)
	})
}

func (e Endpoint) promptRoutes(api *endpoint.API) {
	type place struct {
		endpoint.ByID
		ProjectID string `query:"project_id"`
		Dir       string `query:"dir" doc:"An absolute path, in place of a project."`
	}
	endpoint.JSON(api, "GET /api/agents/{id}/prompt", "Preview what a new session's model is told", func(ctx context.Context, in *place) (Preview, error) {
		if err := e.Check(in.ID); err != nil {
			return Preview{}, err
		}
		session, err := e.Place(ctx, in.ProjectID, in.Dir)
		if err != nil {
			return Preview{}, err
		}
		session.Agent, session.Mode = in.ID, e.Mode(in.ID)
		return e.Preview(ctx, session)
	})
	endpoint.JSON(api, "GET /api/agents/{id}/tools", "List the tools and groups that an agent can be given", func(_ context.Context, in *endpoint.ByID) (ToolNames, error) {
		session := journal.Created{Purpose: journal.Conversation, Agent: in.ID, Dir: e.Home.DefaultWorkspace()}
		return ToolNames{namesIn(e.offered(session))}, e.Check(in.ID)
	})
	endpoint.JSON(api, "GET /api/primer", "Get the global primer", func(context.Context, *struct{}) (config.Primer, error) {
		return e.Config.Config().Primer, nil
	})
	endpoint.Action(api, "PUT /api/primer", "Replace the global primer", func(_ context.Context, in *struct{ Body config.Primer }) error {
		return e.Config.Update(func(c *config.Config) { c.Primer = in.Body })
	})
	endpoint.JSON(api, "GET /api/agents/{id}/primer", "Get an agent's own primer", func(_ context.Context, in *endpoint.ByID) (config.Primer, error) {
		profile, err := e.Get(in.ID)
		return profile.Primer, err
	})
	endpoint.Action(api, "PUT /api/agents/{id}/primer", "Replace an agent's own primer", func(_ context.Context, in *withBody[config.Primer]) error {
		return e.update(in.ID, func(a *config.Agent) { a.Primer = in.Body })
	})
}
