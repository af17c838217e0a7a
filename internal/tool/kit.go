package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keel/internal/model"
	"keel/internal/permission"
)

// A Group is tools that cost a request one line until the session loads them.
type Group struct {
	// Name is short and unique, and Description says in a line what it is for. One with none is not listed.
	Name, Description string
	// Has reports, with no work, whether a tool of this name would be the group's.
	Has func(tool string) bool
	// Tools returns them in an order that does not change. It is called for each
	// request of a session that has loaded the group, and may be slow only at first.
	Tools func(context.Context) ([]Tool, error)

	// fixed holds them, if they are known beforehand.
	fixed []Tool
}

// Fixed returns a group of tools that are known beforehand.
func Fixed(name, description string, tools ...Tool) Group {
	return Group{
		Name: name, Description: description, fixed: tools,
		Has:   func(name string) bool { return slices.ContainsFunc(tools, named(name)) },
		Tools: func(context.Context) ([]Tool, error) { return tools, nil },
	}
}

func named(name string) func(Tool) bool { return func(t Tool) bool { return t.Name == name } }

// A Kit is all that one session can call. It is the one source both of what its
// model is offered and of what the gate will run.
type Kit struct {
	// Core tools are always offered.
	Core   []Tool
	Groups []Group
}

// Only returns the kit with just the named tools and groups.
func (k Kit) Only(names []string) Kit {
	return Kit{
		slices.DeleteFunc(slices.Clone(k.Core), func(t Tool) bool { return !slices.Contains(names, t.Name) }),
		slices.DeleteFunc(slices.Clone(k.Groups), func(g Group) bool { return !slices.Contains(names, g.Name) }),
	}
}

// Effect returns the effect of calling a tool. Where that is not known without
// work, it is taken to be the worst.
func (k Kit) Effect(name string) Effect {
	if i := slices.IndexFunc(k.Core, named(name)); i >= 0 {
		return k.Core[i].Effect
	}
	if name == loader.Name {
		return loader.Effect
	}
	if g := slices.IndexFunc(k.Groups, func(g Group) bool { return g.Has(name) }); g >= 0 {
		return Kit{Core: k.Groups[g].fixed}.Effect(name)
	}
	return Other
}

// Offer returns what a session's model is told it can call: the core, then the
// groups in the order in which it loaded them. One that is down is left out.
func (k Kit) Offer(ctx context.Context, loaded []string) (specs []model.ToolSpec) {
	for _, t := range k.Core {
		specs = append(specs, t.Spec())
	}
	if k.listsGroups() {
		spec := loader.Spec()
		for _, g := range k.Groups {
			if g.Description != "" {
				spec.Description += "\n" + g.Name + ": " + g.Description
			}
		}
		specs = append(specs, spec)
	}
	for _, name := range loaded {
		tools, _ := k.load(ctx, name) // A call of one of its tools says why.
		for _, t := range tools {
			specs = append(specs, t.Spec())
		}
	}
	return specs
}

func (k Kit) listsGroups() bool {
	return slices.ContainsFunc(k.Groups, func(g Group) bool { return g.Description != "" })
}

func (k Kit) load(ctx context.Context, group string) ([]Tool, error) {
	i := slices.IndexFunc(k.Groups, func(g Group) bool { return g.Name == group })
	if i < 0 {
		return nil, fmt.Errorf("there is no group named %q; the description of load_tools lists them", group)
	}
	return k.Groups[i].Tools(ctx)
}

// find returns the tool with a name, and its group if it has one.
func (k Kit) find(ctx context.Context, name string) (_ Tool, group string, err error) {
	if name == loader.Name && k.listsGroups() {
		return loader, "", nil
	}
	tools := k.Core
	if i := slices.IndexFunc(k.Groups, func(g Group) bool { return g.Has(name) }); i >= 0 {
		group = k.Groups[i].Name
		if tools, err = k.Groups[i].Tools(ctx); err != nil {
			return Tool{}, "", err
		}
	}
	i := slices.IndexFunc(tools, named(name))
	if i < 0 {
		return Tool{}, "", fmt.Errorf("there is no tool named %q; the tools are %s", name, names(tools))
	}
	return tools[i], group, nil
}

func names(tools []Tool) string {
	all := make([]string, len(tools))
	for i, t := range tools {
		all[i] = t.Name
	}
	return strings.Join(all, ", ")
}

type loadArgs struct {
	Group string `json:"group"`
}

func (loadArgs) Targets() []permission.Target { return nil }

var loader = New("load_tools", "Load a group of tools:", ReadOnly, func(ctx context.Context, env Env, args loadArgs) (Result, error) {
	tools, err := env.kit.load(ctx, args.Group)
	if err != nil {
		return Result{}, err
	}
	return Result{Text: "You can now call: " + names(tools), Loads: args.Group}, nil
})
