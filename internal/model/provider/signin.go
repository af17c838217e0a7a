package provider

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"

	"keel/internal/lang"
)

// OffersSignIn reports whether the service gives keys to outside apps by OAuth.
func (p Preset) OffersSignIn() bool { return p.Name == "openrouter" }

// BeginSignIn returns the page at which the user allows Keel a key, and the PKCE
// verifier that [Client.FinishSignIn] needs. With no callback, the page shows a code to copy.
func (c *Client) BeginSignIn(callback string) (page, verifier string, err error) {
	if !c.preset.OffersSignIn() {
		return "", "", lang.Errorf("%s offers no sign-in to outside apps; `keel setup` takes its key.", c.provider)
	}
	verifier = oauth2.GenerateVerifier()
	query := url.Values{"code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)}, "code_challenge_method": {"S256"}, "key_label": {"Keel"}}
	if callback != "" {
		query.Set("callback_url", callback)
	}
	return (&url.URL{Scheme: c.base.Scheme, Host: c.base.Host, Path: "/auth", RawQuery: query.Encode()}).String(), verifier, nil
}

// FinishSignIn exchanges the code that the user came back with for a key.
func (c *Client) FinishSignIn(ctx context.Context, code, verifier string) (key string, err error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	body, _ := json.Marshal(map[string]string{"code": code, "code_verifier": verifier, "code_challenge_method": "S256"}) // It holds only text.
	response, err := c.send(ctx, 0, http.MethodPost, c.endpoint("auth/keys", ""), "sign-in", body)
	if err != nil {
		return "", lang.Errorf("The sign-in failed. A code works once, and only for a few minutes, so start again. (%w)", err)
	}
	defer response.Body.Close()
	var issued struct{ Key string }
	if json.NewDecoder(io.LimitReader(response.Body, maxErrorBody)).Decode(&issued) != nil || issued.Key == "" {
		return "", c.notAnAPI()
	}
	return issued.Key, nil
}
