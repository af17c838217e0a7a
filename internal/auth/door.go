// Package auth decides who may use the API over the network.
package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Door stands between the network and the API.
type Door struct {
	db       *store.DB
	settings *config.Store
}

// New returns the door of a data directory.
func New(db *store.DB, settings *config.Store) *Door { return &Door{db: db, settings: settings} }

// Routes describes the ways in.
func (d *Door) Routes(api endpoint.API) {
	api.OpenAPI().Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	api.OpenAPI().Security = []map[string][]string{{"token": {}}}
}

// Guard refuses every request but the health check that lacks the token.
func (d *Door) Guard(token string, next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(given))
		if r.URL.Path == "/healthz" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		detail := lang.T("The token is missing or wrong; send \"Authorization: Bearer TOKEN\" with the one that `keel token` prints.")
		endpoint.WriteProblem(w, r, endpoint.Problem(http.StatusUnauthorized, detail))
	})
}
