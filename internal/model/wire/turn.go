package wire

import (
	"encoding/json"

	"keel/internal/model"
)

// A Turn is all that one side says before the other speaks. Turns alternate,
// the first and the last are the user's, and none is empty.
type Turn struct {
	// Parts is what the assistant said, and is nil in the user's turn. Its
	// calls have valid ids, names and arguments. Reasoning and Opaque are the
	// target's own, and reasoning never comes last. Text is blank only if it
	// carries Opaque.
	Parts []model.Part
	// Results answers the calls of the turn before, in their order.
	Results []Result
	// Content is what the user said, after any results.
	Content []Content
	// Marked asks for a cache marker at the end of the turn.
	Marked bool
}

// A Result answers one call. Its text is never blank.
type Result struct {
	ID, Name string
	Text     string
	Failed   bool
	Images   []Content
}

// Content is either text that is not blank, or an image.
type Content struct {
	Text      string
	MediaType string
	Base64    string
	// unread is the image until it is loaded.
	unread *model.Image
}

// IsImage reports whether the content is an image.
func (c Content) IsImage() bool { return c.MediaType != "" }

// DataURL returns an image as a data: URL.
func (c Content) DataURL() string { return "data:" + c.MediaType + ";base64," + c.Base64 }

// images lists those still to be loaded: the results' first, then the user's.
func (t Turn) images() (unread []*model.Image) {
	collect := func(pieces []Content) {
		for _, piece := range pieces {
			if piece.unread != nil {
				unread = append(unread, piece.unread)
			}
		}
	}
	for _, result := range t.Results {
		collect(result.Images)
	}
	collect(t.Content)
	return unread
}

// State returns what a [Decoder] left in [Draft.State] for this part of a
// turn, or the zero value if there is nothing of that shape.
func State[T any](part model.Part) T {
	var state, none T
	if part.Opaque == nil || json.Unmarshal(part.Opaque, &state) != nil {
		return none
	}
	return state
}

// seal stores a part's state under its protocol's name, since a provider can
// keep its own name while its api setting changes.
func seal(api string, state any) (json.RawMessage, error) {
	if state == nil {
		return nil, nil
	}
	return json.Marshal(Object{api: state})
}

func unseal(api string, part model.Part) json.RawMessage {
	return State[map[string]json.RawMessage](part)[api]
}
