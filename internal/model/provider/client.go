package provider

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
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
	header        http.Header
	contextWindow int
	idleTimeout   time.Duration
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
		key:           strings.TrimSpace(s.APIKey),
		keyEnv:        s.KeyEnv(name),
		header:        http.Header{"Content-Type": {"application/json"}, "User-Agent": {"keel"}},
		contextWindow: s.ContextWindow,
		idleTimeout:   cmp.Or(time.Duration(s.IdleTimeout)*time.Second, defaultIdleTimeout),
	}
	c.secrets = []string{c.key}
	for _, value := range s.Headers {
		// A server repeats a token without the scheme before it, such as "Bearer".
		c.secrets = append(c.secrets, value, value[strings.LastIndexByte(value, ' ')+1:])
	}
	if c.key != "" {
		c.header.Set(spoken.keyHeader, spoken.keyPrefix+c.key)
	}
	for _, headers := range []map[string]string{spoken.headers, s.Headers} {
		for header, value := range headers {
			c.header.Set(header, value)
		}
	}
	return c, nil
}

// Traits implements [model.Model].
func (c *Client) Traits() model.Traits {
	return model.Traits{Window: c.contextWindow, MaxOutput: c.Target.MaxOutput, Vision: c.Target.Vision}
}

// Probe checks the endpoint, the key and the model with a tiny chat. It lists
// a tool, since a model that refuses tools is of no use to an agent.
func (c *Client) Probe(ctx context.Context) error {
	request := model.Request{
		Session:  "probe-" + rand.Text(),
		Tools:    []model.ToolSpec{{Name: "noop", Description: "Does nothing.", Schema: json.RawMessage(`{}`)}},
		Messages: []*model.Message{{Role: model.RoleUser, Parts: []model.Part{model.TextPart("Reply with the word OK.")}}},
	}
	body, err := c.Encode(request, nil)
	if err != nil {
		return err
	}
	_, err = c.Stream(ctx, request.Session, body, nil)
	return err
}
