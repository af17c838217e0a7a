//go:build linux

package soak

import (
	"crypto/rand"
	"strings"
	"time"

	"keel/internal/fakemodel"
)

// script obeys messages of a verb and a name. Their commands leave that name in a file, and so are not safe to repeat.
func (s *soak) script(r *fakemodel.Request) fakemodel.Reply {
	s.hear(r)
	text := firstLine(r.LastUser())
	verb, name, _ := strings.Cut(text, " ")
	if verb == "tick" { // Each execution has the same prompt.
		name = rand.Text()
	}
	effect := "echo " + name + " >> effects; "
	var steps []fakemodel.Reply
	switch verb {
	case "work":
		note, _, _ := strings.Cut(name, "m") // One for each session.
		steps = append(steps,
			fakemodel.Call("glob", object{"pattern": "effects"}).Call("bash", object{"command": effect + "sleep 0.01"}),
			fakemodel.Call("write", object{"path": note, "content": name}).Call("read", object{"path": note}))
	case "tick", "run":
		steps = append(steps, fakemodel.Call("bash", object{"command": effect + "sleep 0.01"}))
	case "ask":
		steps = append(steps, fakemodel.Call("bash", object{"command": effect + "sleep 0.01", "host": true}))
	case "hang":
		steps = append(steps, fakemodel.Call("bash", object{"command": effect + "setsid sleep 600 & sleep 600"}))
	case "hire":
		steps = append(steps, fakemodel.Call("create_card", object{"title": name}).
			Call("spawn_worker", object{"name": name, "task": "run " + name + "a"}).
			Call("message_worker", object{"worker": name, "text": "run " + name + "b"}))
	case "dismiss":
		steps = append(steps, fakemodel.Call("stop_worker", object{"worker": name, "dismiss": true}))
	}
	reply := fakemodel.Steps(append(steps, fakemodel.Say(answerTo(text)))...)(r)
	reply.Pace = 2 * time.Millisecond
	return reply
}

// answerTo ends in a full stop, so that no answer is the start of another.
func answerTo(text string) string { return "re: " + text + "." }

// firstLine leaves out the time that Keel adds to a message.
func firstLine(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	return first
}
