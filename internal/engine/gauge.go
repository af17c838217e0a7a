package engine

import "keel/internal/journal"

// A gauge corrects estimates of size by what one model has said of its requests.
// Its JSON is a storage format.
type gauge struct {
	Model string `json:"model"`
	// Estimated and Counted are the size of its last request that got a reply.
	Estimated int `json:"estimated,omitempty"`
	Counted   int `json:"counted,omitempty"`
	// Stale says that the history has been compacted since.
	Stale bool `json:"stale,omitempty"`
	// Ceiling is the room that it is left, once it has refused a request as too
	// long. That holds while it is still believed to have Believed.
	Ceiling  int `json:"ceiling,omitempty"`
	Believed int `json:"believed,omitempty"`

	// sent is the request that is out.
	sent journal.Request
}

func (g *gauge) apply(body journal.Body) {
	switch body := body.(type) {
	case journal.Request:
		if body.Model != g.Model {
			*g = gauge{Model: body.Model}
		}
		g.sent = body
	case journal.Reply:
		if body.Usage.Input > 0 || g.Counted == 0 { // One that was stopped, or is Keel's own, has no count to replace the last.
			g.Estimated, g.Counted, g.Stale = g.sent.Tokens.Total(), body.Usage.Input, false
		}
	case journal.Failure:
		if body.Overflowed() {
			refused := g.sent.Tokens.Total()
			g.Ceiling, g.Believed = refused/2, g.sent.Room
			if g.Estimated < refused { // So much is known to fit.
				g.Ceiling = max(g.Ceiling, g.Estimated)
			}
			g.Ceiling = max(g.Ceiling, refused-g.sent.Tokens.History+leastHistory)
		}
	case journal.Compacted:
		g.Stale = true
	}
}

// leastHistory is the room that a refusal leaves a history, whatever its cause was.
const leastHistory = 1000

// room returns what a model's room comes to, in estimated tokens.
func (g *gauge) room(model string, believed int) int {
	room := believed
	switch {
	case model != g.Model:
		return room
	case g.Counted > g.Estimated && g.Estimated > 0:
		// Some providers add a prompt of their own, which says little of the rest.
		room = max(room*g.Estimated/g.Counted, min(room/2, room-g.Counted+g.Estimated))
	case g.Counted > 0 && !g.Stale:
		// What was counted may be trusted, but not the rate: the next text may be of
		// another kind. Nor a count so low that the server must have truncated.
		room += g.Estimated - max(g.Counted, g.Estimated/2)
	}
	if g.Ceiling > 0 && g.Believed == believed {
		return min(room, g.Ceiling)
	}
	return room
}
