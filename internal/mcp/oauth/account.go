// Package oauth signs Keel in to remote MCP servers. A sign-in happens only when
// the user asks for one, so no call ever waits for a browser. Tokens are kept
// in secrets.toml, and go only to the URL for which they were issued.
package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"keel/internal/config"
	"keel/internal/lang"
)

// patience bounds each request to an authorization server.
const patience = 30 * time.Second

// An Account is Keel's standing with one server.
type Account struct {
	Name, URL string
	Client    config.MCPClient
	Secrets   *config.Store
}

// hold keeps a refresh token, which may work only once, from being used twice.
func (a *Account) hold() (unlock func()) { return a.Secrets.Hold(a.key("grant")) }

// A grant is what a sign-in yields. Its secrets are saved each by itself, so that each is redacted.
type grant struct {
	URL       string           `json:"url"`
	ClientID  string           `json:"client_id"`
	TokenURL  string           `json:"token_url"`
	AuthStyle oauth2.AuthStyle `json:"auth_style"`
	Scopes    []string         `json:"scopes,omitempty"`
	Expiry    time.Time        `json:"expiry,omitzero"`

	access, refresh, clientSecret string
}

func (a *Account) key(part string) string { return "mcp." + a.Name + "." + part }

// grant returns the zero value if there is none for the server's present URL.
func (a *Account) grant() (g grant) {
	saved := a.Secrets.Secrets()
	if json.Unmarshal([]byte(saved[a.key("grant")]), &g) != nil || g.URL != a.URL {
		return grant{}
	}
	g.access, g.refresh, g.clientSecret = saved[a.key("access_token")], saved[a.key("refresh_token")], saved[a.key("client_secret")]
	return g
}

func (a *Account) save(g grant) error {
	var terms []byte
	if g.URL != "" {
		terms, _ = json.Marshal(g) // It has only plain fields.
	}
	return a.Secrets.SetSecrets(map[string]string{
		a.key("grant"): string(terms), a.key("access_token"): g.access, a.key("refresh_token"): g.refresh, a.key("client_secret"): g.clientSecret,
	})
}

// SignedIn reports whether there is a token.
func (a *Account) SignedIn() bool { return a.grant().access != "" }

// SignOut forgets the tokens.
func (a *Account) SignOut() error {
	defer a.hold()()
	return a.save(grant{})
}

// Send adds the token to a request, if there is one, and sends it. A token that
// has expired or is turned away is renewed, once.
func (a *Account) Send(r *http.Request) (response *http.Response, err error) {
	g := a.grant()
	if usable := (&oauth2.Token{AccessToken: g.access, Expiry: g.Expiry}).Valid(); usable || g.refresh == "" {
		if response, err = send(r, g); err != nil || response.StatusCode != http.StatusUnauthorized || g.refresh == "" {
			return response, err
		}
		response.Body.Close()
		if r = r.Clone(r.Context()); r.GetBody != nil {
			r.Body, _ = r.GetBody() // It is in memory.
		}
	}
	if g, err = a.renew(g); err != nil {
		return nil, lang.Errorf("its token could not be renewed: %w", err)
	}
	return send(r, g)
}

func send(r *http.Request, g grant) (*http.Response, error) {
	if r.Header.Del("Authorization"); g.access != "" {
		r.Header.Set("Authorization", "Bearer "+g.access)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// renew replaces a spent grant. Nothing cancels it, since the answer may hold the
// only refresh token that still works.
func (a *Account) renew(spent grant) (grant, error) {
	defer a.hold()()
	g := a.grant()
	if g.access != spent.access || g.refresh == "" {
		return g, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	client := oauth2.Config{ClientID: g.ClientID, ClientSecret: g.clientSecret, Endpoint: oauth2.Endpoint{TokenURL: g.TokenURL, AuthStyle: g.AuthStyle}}
	token, err := client.TokenSource(ctx, &oauth2.Token{RefreshToken: g.refresh}).Token()
	refusal, _ := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		g.access, g.refresh, g.Expiry = token.AccessToken, token.RefreshToken, token.Expiry
	case refusal != nil && slices.Contains([]string{"invalid_grant", "invalid_client", "unauthorized_client"}, refusal.ErrorCode):
		g.access, g.refresh = "", "" // The server then asks for a sign-in.
	default:
		return g, err
	}
	return g, a.save(g)
}

// A Challenge is a server's demand for a sign-in, or for one with more scopes.
type Challenge struct {
	Status int      `json:"status"`
	Header []string `json:"header"`
}

func (c *Challenge) Error() string { return http.StatusText(c.Status) }

// ChallengeIn returns a response's challenge, or nil if no sign-in would help.
func ChallengeIn(response *http.Response) *Challenge {
	header := response.Header.Values("WWW-Authenticate")
	demands, _ := oauthex.ParseWWWAuthenticate(header) // One that cannot be read demands nothing.
	wantsMore := slices.ContainsFunc(demands, func(c oauthex.Challenge) bool { return c.Params["error"] == "insufficient_scope" })
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden && wantsMore {
		return &Challenge{response.StatusCode, header}
	}
	return nil
}
