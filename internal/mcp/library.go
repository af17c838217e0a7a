package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keel/internal/model"
	"keel/internal/tool"
)

// A ServerResource is a document that a server holds.
type ServerResource struct {
	URI         string `json:"uri" doc:"A template has {parts} to fill in."`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// A ServerPrompt is a request that a server has worded.
type ServerPrompt struct {
	Name        string           `json:"name"`
	Description string           `json:"description,omitempty"`
	Arguments   []PromptArgument `json:"arguments,omitempty"`
}

// A PromptArgument is a blank in a prompt.
type PromptArgument struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
}

func (p ServerPrompt) usage() string {
	words := []string{p.Name}
	for _, a := range p.Arguments {
		if a.Required {
			words = append(words, a.Name+"=…")
		} else {
			words = append(words, "["+a.Name+"=…]")
		}
	}
	return strings.Join(words, " ")
}

func (s *server) resources(ctx context.Context) (all []ServerResource, err error) {
	err = s.use(ctx, func(ctx context.Context, l *link) error {
		if l.offers().Resources == nil {
			return nil
		}
		listed, err := collect(l.session.Resources(ctx, nil))
		if err != nil {
			return err
		}
		add := func(uri, name, description string) { // A database's URI may hold its password.
			all = append(all, ServerResource{s.hub.Vault.Redact(uri), name, description})
		}
		for _, r := range listed {
			add(r.URI, cmp.Or(r.Title, r.Name), r.Description)
		}
		templates, _ := collect(l.session.ResourceTemplates(ctx, nil)) // Many have none, and refuse to be asked.
		for _, t := range templates {
			add(t.URITemplate, cmp.Or(t.Title, t.Name), t.Description)
		}
		return nil
	})
	return all, err
}

func (s *server) prompts(ctx context.Context) (all []ServerPrompt, err error) {
	err = s.use(ctx, func(ctx context.Context, l *link) error {
		if l.offers().Prompts == nil {
			return nil
		}
		listed, err := collect(l.session.Prompts(ctx, nil))
		for _, p := range listed {
			prompt := ServerPrompt{Name: p.Name, Description: cmp.Or(p.Description, p.Title)}
			for _, a := range p.Arguments {
				if a != nil {
					prompt.Arguments = append(prompt.Arguments, PromptArgument{a.Name, a.Description, a.Required})
				}
			}
			all = append(all, prompt)
		}
		return err
	})
	return all, err
}

// libraryArgs are those of both of the library's tools.
type libraryArgs struct {
	URI, Name string
	Arguments map[string]string
}

// readResource lists the resources if it is given none to read.
func (s *server) readResource(ctx context.Context, args libraryArgs) (p page, err error) {
	if args.URI == "" {
		all, err := s.resources(ctx)
		for _, r := range all {
			p.say("%s (%s) %s", r.URI, r.Name, r.Description)
		}
		return p, err
	}
	err = s.use(ctx, func(ctx context.Context, l *link) error {
		read, err := l.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: args.URI})
		if err != nil {
			return err
		}
		for _, contents := range read.Contents {
			p.addResource(contents)
		}
		return nil
	})
	return p, err
}

// readPrompt lists the prompts if it is given none to fill in.
func (s *server) readPrompt(ctx context.Context, args libraryArgs) (p page, err error) {
	if args.Name == "" {
		all, err := s.prompts(ctx)
		for _, prompt := range all {
			p.say("%s: %s", prompt.usage(), prompt.Description)
		}
		return p, err
	}
	err = s.use(ctx, func(ctx context.Context, l *link) error {
		got, err := l.session.GetPrompt(ctx, &sdk.GetPromptParams{Name: args.Name, Arguments: args.Arguments})
		if err != nil {
			return err
		}
		role := sdk.Role("user")
		for _, message := range got.Messages {
			if message == nil {
				continue
			}
			if message.Role != role {
				role = message.Role
				p.say("[%s]", role)
			}
			p.add(message.Content)
		}
		return nil
	})
	return p, err
}

// addLibrary gives a model the server's resources and prompts, as a tool each.
func (s *server) addLibrary(c *catalogue, found *listing) {
	add := func(name, description, properties string, read func(context.Context, libraryArgs) (page, error)) {
		spec := model.ToolSpec{Name: s.prefix() + name, Description: description, Schema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)}
		for c.has(spec.Name) {
			spec.Name += "_"
		}
		check := func(arguments json.RawMessage) error { return json.Unmarshal(arguments, new(libraryArgs)) }
		c.tools = append(c.tools, tool.NewForeign(spec, check, func(ctx context.Context, _ tool.Env, arguments json.RawMessage) (tool.Result, error) {
			var args libraryArgs
			_ = json.Unmarshal(arguments, &args) // They have been checked.
			p, err := read(ctx, args)
			if err != nil {
				return tool.Result{}, err
			}
			return p.result(), nil
		}))
	}
	if found.Resources && s.wants("resources") {
		add("resources", "Read one of this server's resources. Without uri, list them.", `"uri":{"type":"string"}`, s.readResource)
	}
	if found.Prompts && s.wants("prompts") {
		add("prompts", "Get one of this server's prompts. Without name, list them.", `"name":{"type":"string"},"arguments":{"type":"object","additionalProperties":{"type":"string"}}`, s.readPrompt)
	}
}
