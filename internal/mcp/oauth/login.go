package oauth

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"keel/internal/lang"
)

// loginTimeout is how long the user has to sign in.
const loginTimeout = 10 * time.Minute

// A Login is one sign-in, from finding where it happens to saving its tokens.
type Login struct {
	account   *Account
	challenge *Challenge
	listener  net.Listener
	ctx       context.Context
	abandon   context.CancelFunc

	// asking is closed once page is set, and done once err is.
	asking, done chan struct{}
	page         *url.URL
	err          error
	redirects    chan url.Values
}

// Begin takes a loopback port for a sign-in, which must then be [Login.Run].
// Without a challenge, the server's well-known addresses say where to go.
func (a *Account) Begin(ctx context.Context, challenge *Challenge) (*Login, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", a.Client.Port))
	if err != nil {
		return nil, err
	}
	l := &Login{
		account: a, challenge: cmp.Or(challenge, &Challenge{Status: http.StatusUnauthorized}), listener: listener,
		asking: make(chan struct{}), done: make(chan struct{}), redirects: make(chan url.Values, 1),
	}
	l.ctx, l.abandon = context.WithTimeoutCause(ctx, loginTimeout, lang.Errorf("nobody finished it within %s", loginTimeout))
	return l, nil
}

// Run sees the sign-in through, and calls succeeded before anyone is told that it has.
func (l *Login) Run(succeeded func()) {
	defer close(l.done)
	defer l.abandon()
	callback := &http.Server{ReadHeaderTimeout: patience, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !l.Accept(r.URL.String()) {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintln(w, lang.T("Keel has the answer. You can close this page."))
	})}
	go func() { _ = callback.Serve(l.listener) }() // It ends when it is shut down.
	if l.err = l.authorize(); l.err == nil {
		succeeded()
	}
	closing, cancel := context.WithTimeout(l.ctx, time.Second)
	defer cancel()
	if callback.Shutdown(closing) != nil {
		callback.Close()
	}
}

// Abandon ends a sign-in, if there is one, and frees its port.
func (l *Login) Abandon() {
	if l != nil {
		l.abandon()
		l.listener.Close()
	}
}

func (l *Login) authorize() error {
	a, redirect := l.account, fmt.Sprintf("http://%s/callback", l.listener.Addr())
	settings := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, AuthorizationCodeFetcher: l.ask, NewTokenSource: a.keep, ScopeFilter: a.scopes,
		RequestRefreshToken: true, AcceptUnadvertisedIss: true, Client: &http.Client{Timeout: patience},
	}
	if a.Client.ID == "" {
		settings.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "Keel", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
	} else if settings.PreregisteredClient = (&oauthex.ClientCredentials{ClientID: a.Client.ID}); a.Client.Secret != "" {
		settings.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: a.Client.Secret}
	}
	if strings.HasPrefix(a.Client.ID, "https://") && a.Client.Secret == "" {
		settings.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: a.Client.ID}
	}
	handler, err := auth.NewAuthorizationCodeHandler(settings)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(l.ctx, http.MethodPost, a.URL, nil)
	if err != nil {
		return err
	}
	err = handler.Authorize(l.ctx, request, &http.Response{StatusCode: l.challenge.Status, Header: http.Header{"Www-Authenticate": l.challenge.Header}, Body: http.NoBody})
	if err != nil && a.Client.ID == "" && strings.Contains(err.Error(), "regist") {
		return lang.Errorf("%w. If the service gave you a client id, put it in oauth.client_id", err)
	}
	return err
}

// scopes adds to those that are asked for now the ones granted before, so that to
// step up loses nothing. The user's own choice replaces the server's.
func (a *Account) scopes(asked []string) []string {
	if len(a.Client.Scopes) > 0 {
		return a.Client.Scopes
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(asked, a.grant().Scopes))))
}

// keep saves what a sign-in yielded.
func (a *Account) keep(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
	defer a.hold()()
	return oauth2.StaticTokenSource(token), a.save(grant{
		URL: a.URL, ClientID: client.ClientID, TokenURL: client.Endpoint.TokenURL, AuthStyle: client.Endpoint.AuthStyle, Scopes: client.Scopes,
		Expiry: token.Expiry, access: token.AccessToken, refresh: token.RefreshToken, clientSecret: client.ClientSecret,
	})
}

// ask offers the user a page, and waits for where it leads.
func (l *Login) ask(ctx context.Context, args *auth.AuthorizationArgs) (_ *auth.AuthorizationResult, err error) {
	if l.page, err = url.Parse(args.URL); err != nil || l.page.Scheme != "https" && l.page.Scheme != "http" {
		return nil, lang.Errorf("its sign-in page is not a web address")
	}
	close(l.asking)
	select {
	case answer := <-l.redirects:
		if answer.Get("code") == "" {
			return nil, lang.Errorf("it was refused: %s", strings.TrimSpace(answer.Get("error")+" "+answer.Get("error_description")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Page returns the address that the user must open.
func (l *Login) Page(ctx context.Context) (string, error) {
	select {
	case <-l.asking:
		return l.page.String(), nil
	case <-l.done:
		return "", l.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// Accept takes the address to which the page sent the browser. It reports false,
// and the sign-in goes on waiting, if that belongs to another.
func (l *Login) Accept(redirect string) bool {
	select {
	case <-l.asking:
	default:
		return false
	}
	address, err := url.Parse(strings.TrimSpace(redirect))
	if err != nil || address.Query().Get("state") != l.page.Query().Get("state") {
		return false
	}
	select {
	case l.redirects <- address.Query():
	default: // It has come by the other way already.
	}
	return true
}

// Wait returns how the sign-in ended.
func (l *Login) Wait(ctx context.Context) error {
	select {
	case <-l.done:
		return l.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
