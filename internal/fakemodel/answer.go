package fakemodel

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An answer is a reply made ready for the request that it answers.
type answer struct {
	Reply
	*Request
	instant bool
	// seed tells this answer's ids from those of others in the conversation.
	seed uint32
	// output counts all the tokens of the reply, and thought the reasoning's.
	output, thought int
}

func newAnswer(req *Request, reply Reply, instant bool) *answer {
	a := &answer{Reply: reply, Request: req, instant: instant, seed: crc32.ChecksumIEEE(req.Body)}
	a.Calls = slices.Clone(a.Calls)
	for i := range a.Calls {
		call := &a.Calls[i]
		call.ID = cmp.Or(call.ID, req.profile.newCallID(a.seed+uint32(i), i, call.Name))
		if a.Finish == LengthInCall && i == len(a.Calls)-1 {
			call.Args = cmp.Or(firstHalf(call.Args), "{")
		}
	}
	a.thought = tokens(len(a.Reasoning))
	a.output = a.thought + Message{Text: a.Text, Calls: a.Calls}.tokens()
	return a
}

func (a *answer) id(prefix string) string { return fmt.Sprintf("%s%08x", prefix, a.seed) }

// finish picks a protocol's word for how the answer ends.
func (a *answer) finish(stop, calls, length, filtered string) string {
	switch {
	case a.Finish == Filtered:
		return filtered
	case a.Finish != "":
		return length
	case len(a.Calls) > 0:
		return calls
	}
	return stop
}

// words splits text into deltas.
func (a *answer) words(text string) []string {
	if a.instant {
		return nonEmpty(text)
	}
	return nonEmpty(strings.SplitAfter(text, " ")...)
}

// fragments splits a call's arguments into deltas.
func (a *answer) fragments(args string) []string {
	if a.instant {
		return nonEmpty(args)
	}
	head := firstHalf(args)
	return nonEmpty(head, args[len(head):])
}

func nonEmpty(pieces ...string) []string {
	return slices.DeleteFunc(pieces, func(s string) bool { return s == "" })
}

func firstHalf(s string) string {
	runes := []rune(s)
	return string(runes[:len(runes)/2])
}

// An event is one server-sent event.
type event struct {
	name string
	// data is an obj, or a string to be sent as it is.
	data any
	// delta marks an event that carries a piece of the reply and does not end it.
	delta bool
}

// typed returns an event that is named after the type in its data.
func typed(name string, data obj) event {
	data["type"] = name
	return event{name: name, data: data, delta: strings.HasSuffix(name, "delta") && name != "message_delta"}
}

// afterDeltas returns how many events it takes to send n deltas, or all there are.
func afterDeltas(events []event, n int) int {
	end := 0
	for i, e := range events {
		if e.delta && n > 0 {
			end, n = i+1, n-1
		}
	}
	return end
}

func (a *answer) send(ctx context.Context, w http.ResponseWriter) {
	streams := a.Stream && (a.Fail == "" || a.InBand)
	if (a.HoldAfter == 0 || !streams) && !wait(ctx, a.Hold) {
		return
	}
	switch {
	case streams:
		a.sendStream(ctx, w)
	case a.Fail != "":
		a.profile.writeFailure(w, a.failure())
	default:
		body := encode(a.profile.protocol.whole(a))
		if a.CutAfter > 0 {
			body = body[:len(body)/2]
		}
		writeJSON(w, http.StatusOK, append([]byte(a.profile.padding), body...))
	}
}

func (a *answer) failure() wording {
	failure := a.profile.word(a.Fail)
	failure.retryAfter, failure.inBand = a.RetryAfter, a.InBand
	return failure
}

func (a *answer) events() []event {
	events := a.profile.protocol.stream(a)
	switch {
	case a.Fail != "":
		// The opening event is always sent, as some clients need it first.
		content := events[:max(afterDeltas(events, len(events)), min(len(events)-1, 1))]
		return append(content, a.profile.protocol.abort(a, a.failure())...)
	case a.CutAfter > 0:
		return events[:afterDeltas(events, a.CutAfter)]
	}
	return events
}

func (a *answer) sendStream(ctx context.Context, w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/event-stream")
	events := a.events()
	holdAt := afterDeltas(events, a.HoldAfter)
	var out bytes.Buffer
	if a.profile.comment != "" {
		out.WriteString(": " + a.profile.comment + "\n\n")
	}
	for i, e := range events {
		holds, pauses := a.HoldAfter > 0 && i == holdAt, a.Pace > 0 && e.delta
		if holds || pauses || !a.instant {
			_, _ = out.WriteTo(w) // A client that has gone ends the context.
			_ = http.NewResponseController(w).Flush()
		}
		if holds && !wait(ctx, a.Hold) || pauses && !wait(ctx, time.After(a.Pace)) {
			return
		}
		e.writeTo(&out, cmp.Or(a.profile.newline, "\n"))
	}
	// Unless something was flushed, this lets the reply go without chunking.
	w.Header().Set("Content-Length", strconv.Itoa(out.Len()))
	_, _ = out.WriteTo(w)
	if a.HoldAfter > 0 && holdAt == len(events) {
		_ = http.NewResponseController(w).Flush()
		wait(ctx, a.Hold)
	}
}

func (e event) writeTo(out *bytes.Buffer, newline string) {
	if e.name != "" {
		out.WriteString("event: " + e.name + newline)
	}
	data, ok := e.data.(string)
	if !ok {
		data = string(encode(e.data))
	}
	out.WriteString("data: " + data + newline + newline)
}

// wait reports whether c, if there is one, delivered before the client left.
func wait[T any](ctx context.Context, c <-chan T) bool {
	if c == nil {
		return true
	}
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // There is nobody to tell if the client has gone.
}
