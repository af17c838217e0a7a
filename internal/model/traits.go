package model

import "cmp"

const (
	// usualWindow is taken for a model of which nothing is known. If that is too
	// much, the provider's refusal teaches the session better.
	usualWindow = 128_000
	usualOutput = 8192
)

// Traits are what a model can do, and what it costs.
type Traits struct {
	// Window and MaxOutput count tokens. Zero is not known.
	Window, MaxOutput int
	Vision            bool
	Price             Price
	// Priced tells a model that is free from one whose price is not known.
	Priced bool
}

// Room returns how many tokens a request may hold, and leave enough for the reply.
func (t Traits) Room() int {
	window := cmp.Or(t.Window, usualWindow)
	return window - min(cmp.Or(t.MaxOutput, usualOutput), window/4)
}

// A Price is in US dollars for a million tokens.
type Price struct {
	Input      float64 `json:"input"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
	Output     float64 `json:"output"`
	// PerRequest is added for each request, such as for a picture.
	PerRequest float64 `json:"per_request,omitempty"`
}

// Of returns what a request with some usage costs, in US dollars.
func (p Price) Of(u Usage) float64 {
	fresh := u.Input - u.CacheRead - u.CacheWrite
	return p.PerRequest + (float64(fresh)*p.Input+float64(u.CacheRead)*p.CacheRead+float64(u.CacheWrite)*p.CacheWrite+float64(u.Output)*p.Output)/1e6
}
