package journal

import "keel/internal/model"

// Interpreted puts into words something that came with an input, and that the model cannot take in:
// a voice message, or an image when it can neither see nor read one.
type Interpreted struct {
	Of Attachment `json:"of"`
	// Text is empty if there is an Error.
	Text  string `json:"text,omitempty"`
	Error string `json:"error,omitempty"`
	// Recalled are the memories that spoken words bring up, besides those that the run has.
	Recalled []model.Quote `json:"recalled,omitempty"`
}

func (Interpreted) eventType() string { return "interpreted" }

// Spoken returns the words, if the input's sender said them.
func (i Interpreted) Spoken() string {
	if !i.Of.Voice || i.Of.Foreign {
		return ""
	}
	return i.Text
}

// Perceptible returns the input's voice messages and images.
func (i Input) Perceptible() (all []Attachment) {
	for _, file := range i.Files {
		if file.Voice {
			all = append(all, file)
		}
	}
	for _, image := range i.Images {
		all = append(all, Attachment{Hash: image.Hash, Path: image.Path})
	}
	return all
}
