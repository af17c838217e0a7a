package provider

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"keel/internal/model"
)

// defaultIdleTimeout allows for a local model, which says nothing while it
// loads and reads its prompt.
const defaultIdleTimeout = 10 * time.Minute

// A Client is one provider's model. It is safe for concurrent use.
type Client struct {
	provider string
	preset   Preset
	api      api
	encoder

	http          *http.Client
	base          *url.URL
	key, keyEnv   string
	secrets       []string
	keys          keyring
	traits        func() model.Traits
	contextWindow int
	idleTimeout   time.Duration
	// patience is that timeout if the user has set it.
	patience time.Duration
}

var _ model.Model = (*Client)(nil)

// Open returns a client for one model of the named provider, without
// connecting to it. readImage returns an image's bytes, and may be nil.
func Open(name, modelID string, s Settings, readImage func(hash string) ([]byte, error)) (*Client, error) {
	if err := s.Validate(name); err != nil {
		return nil, err
	}
	preset, _ := s.PresetFor(name)
	base, err := url.Parse(cmp.Or(s.BaseURL, preset.BaseURL))
	if err != nil {
		return nil, err
	}
	target, spoken := s.target(name, modelID, preset)
	c := &Client{
		provider:      name,
		preset:        preset,
		api:           spoken,
		encoder:       newEncoder(target, readImage),
		http:          httpClient(),
		base:          base,
		keyEnv:        s.KeyEnv(name),
		contextWindow: cmp.Or(s.Models[modelID].ContextWindow, s.ContextWindow),
		idleTimeout:   cmp.Or(time.Duration(s.IdleTimeout)*time.Second, defaultIdleTimeout),
		patience:      time.Duration(s.IdleTimeout) * time.Second,
	}
	c.traits = sync.OnceValue(func() model.Traits { return c.findTraits(s.Models[modelID]) })
	for _, value := range s.Headers {
		// A server repeats a token without the scheme before it, such as "Bearer".
		c.secrets = append(c.secrets, value, value[strings.LastIndexByte(value, ' ')+1:])
	}
	keys := s.keys()
	c.key, c.secrets, c.keys.resting = keys[0], append(c.secrets, keys...), make([]rest, len(keys))
	for _, key := range keys {
		c.keys.headers = append(c.keys.headers, spoken.header(key, s.Headers))
	}
	return c, nil
}

// Probe checks the endpoint, the key and the model with a tiny chat. It lists
// a tool, since a model that refuses tools is of no use to an agent. count is told what an answer took.
func (c *Client) Probe(ctx context.Context, count func(model.Model, model.Usage)) error {
	request := model.Request{
		Session:  "probe-" + rand.Text(),
		Tools:    []model.ToolSpec{{Name: "noop", Description: "Does nothing.", Schema: json.RawMessage(`{}`)}},
		Messages: []*model.Message{{Role: model.RoleUser, Parts: []model.Part{model.TextPart("Reply with the word OK.")}}},
	}
	body, err := c.Encode(request, nil)
	if err != nil {
		return err
	}
	reply, err := c.Stream(ctx, request.Session, body, nil)
	if err == nil {
		count(c, reply.Usage)
	}
	return err
}
