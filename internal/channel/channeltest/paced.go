package channeltest

import (
	"slices"
	"time"

	"golang.org/x/time/rate"
)

// A Paced is a [Screen] whose bot can edit, and must keep to a rate in each chat.
type Paced struct {
	Screen
	rates map[string]*rate.Limiter
}

// Find returns a message of the bot's to be edited, or nil.
func (p *Paced) Find(chat, id string) *Seen {
	for i, seen := range slices.Backward(p.seen[chat]) { // A former bot may have had the same id.
		if seen.ID == id {
			return &p.seen[chat][i]
		}
	}
	return nil
}

// Admit is [Screen.Mishap] for a send or an edit. One that comes too soon is a breach, and is Limited.
func (p *Paced) Admit(chat string, every time.Duration, burst int) (how Failure, fails bool) {
	if p.rates == nil {
		p.rates = map[string]*rate.Limiter{}
	}
	if p.rates[chat] == nil {
		p.rates[chat] = rate.NewLimiter(rate.Every(every), burst)
	}
	if !p.rates[chat].Allow() {
		p.Breach("a send to %q came too soon", chat)
		return Limited, true
	}
	return p.Mishap()
}
