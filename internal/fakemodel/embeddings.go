package fakemodel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// The limits of the strictest services.
const (
	mostEmbedded    = 10
	longestEmbedded = 512 * 4
)

// An Embedding is a text that a model was asked to embed.
type Embedding struct{ Model, Text string }

// An Embedder returns a text's vector, or the way in which its request fails.
// The context ends when the client gives up.
type Embedder func(context.Context, Embedding) ([]float32, Failure)

// Embedded returns the texts that were accepted for embedding so far.
func (s *Server) Embedded() []Embedding {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.embedded)
}

func (s *Server) serveEmbeddings(w http.ResponseWriter, r *http.Request) error {
	asked, err := s.admitEmbeddings(r)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.embedded = append(s.embedded, asked...)
	s.mu.Unlock()

	var data []obj
	for i, each := range slices.Backward(asked) { // Only the index says which is which.
		vector, failure := s.config.Embed(r.Context(), each)
		if failure != "" {
			s.profile.writeFailure(w, usualWordings[failure])
			return nil
		}
		data = append(data, obj{"object": "embedding", "index": i, "embedding": vector})
	}
	writeJSON(w, http.StatusOK, encode(obj{"object": "list", "model": asked[0].Model, "data": data}))
	return nil
}

func (s *Server) admitEmbeddings(r *http.Request) (asked []Embedding, _ error) {
	var body struct {
		Model  string   `json:"model"`
		Input  []string `json:"input"`
		Format string   `json:"encoding_format"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	switch err := cmp.Or(s.checkKey(r.Header), decoder.Decode(&body)); {
	case err != nil:
		return nil, err
	case s.config.Embed == nil:
		return nil, Refusal{Rule: RuleEndpoint, Reason: "This server has no embeddings.", class: wrongPath}
	case !slices.Contains(s.config.Models, body.Model):
		return nil, Refusal{Rule: RuleEndpoint, Reason: fmt.Sprintf("The model %q does not exist.", body.Model), class: unknownModel}
	case body.Format != "" && body.Format != "float":
		return nil, Refusal{Rule: RuleEndpoint, Reason: "encoding_format must be float."}
	case len(body.Input) == 0 || len(body.Input) > mostEmbedded:
		return nil, Refusal{Rule: RuleEndpoint, Reason: fmt.Sprintf("input must have 1 to %d texts.", mostEmbedded)}
	}
	for _, text := range body.Input {
		if text == "" || len(text) > longestEmbedded {
			return nil, Refusal{Rule: RuleWindow, Reason: fmt.Sprintf("An input must have 1 to %d bytes.", longestEmbedded)}
		}
		asked = append(asked, Embedding{body.Model, text})
	}
	return asked, nil
}
