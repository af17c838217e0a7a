package engine

import (
	"context"
	"time"

	"keel/internal/model"
	"keel/internal/prompt"
)

// A plan is what the next request is made from, as things stand.
type plan struct {
	model.Model
	route model.Route
	tools []model.ToolSpec
	// frame is the size of all that comes before the history.
	frame int
}

// prepare returns the plan of the next request, or else stages why there is none.
func (s *session) prepare(ctx context.Context) (p plan, ready bool) {
	r := &s.state.run
	route, err := s.route(ctx, r.choice)
	name := r.candidate(route.Models)
	switch {
	case err != nil:
		s.stage(r.number, fail(err.Error())...)
		return p, false
	case name == "":
		s.stage(r.number, fail(r.whyNoModel())...)
		return p, false
	}
	p.route = route
	if p.Model, err = s.Models.Open(name); err != nil {
		s.stage(r.number, s.failed(name, err, &draft{}))
		return p, false
	}

	brief, err := s.Agents.Brief(ctx, s.state.created)
	if err == nil {
		p.tools = s.offer(ctx)
		if s.builder == nil {
			s.builder = prompt.NewBuilder(s.Blobs, &s.Sources, s.state.created.Family)
		}
		p.frame, err = s.builder.Frame(brief, p.tools)
	}
	if err != nil && r.halt == nil {
		s.stage(r.number, fail(err.Error())...)
	}
	return p, err == nil && ctx.Err() == nil
}

func (s *session) route(ctx context.Context, request model.Choice) (model.Route, error) {
	return s.Models.Route(ctx, request, s.state.Choice, s.state.created.Project, s.state.created.Agent)
}

// offer returns the session's tools. A group may have a server to start first.
func (s *session) offer(ctx context.Context) (tools []model.ToolSpec) {
	kit, loaded := s.Agents.Kit(s.state.created), s.state.Loaded
	if len(loaded) == 0 {
		return kit.Offer(ctx, nil)
	}
	defer s.showIfSlow().Stop()
	s.unlocked(func() { tools = kit.Offer(ctx, loaded) })
	return tools
}

// showIfSlow commits what is staged unless it is stopped soon, so that work which
// usually shares the next sync never keeps the user from seeing how things stand.
func (s *session) showIfSlow() *time.Timer {
	const soon = 100 * time.Millisecond
	return time.AfterFunc(soon, func() { _ = s.locked(s.commit) }) // A failure halts the run.
}
