package endpoint

import (
	"net/http"
	"strings"
	"sync"

	"keel/internal/lang"
)

// A router has a mux for each word that follows /api/, and under "" one for all other paths.
// Each is made by its first request, since adding every route to one would be a twentieth of a start.
type router map[string]*branch

type branch struct {
	routes map[string]http.HandlerFunc
	once   sync.Once
	mux    http.ServeMux
}

func branchOf(path string) string {
	rest, isAPI := strings.CutPrefix(path, "/api/")
	if word, _, _ := strings.Cut(rest, "/"); isAPI {
		return word
	}
	return ""
}

func (all router) HandleFunc(route string, handler http.HandlerFunc) {
	_, path, _ := strings.Cut(route, "/")
	name := branchOf("/" + path)
	if all[name] == nil {
		all[name] = &branch{routes: map[string]http.HandlerFunc{"/": noRoute}}
	}
	all[name].routes[route] = handler
}

func (all router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b := all[branchOf(r.URL.Path)]
	if b == nil {
		noRoute(w, r)
		return
	}
	b.once.Do(func() {
		for route, handler := range b.routes {
			b.mux.Handle(route, handler)
		}
	})
	b.mux.ServeHTTP(w, r)
}

func noRoute(w http.ResponseWriter, r *http.Request) {
	WriteProblem(w, r, Problem(http.StatusNotFound, lang.T("There is no route %s %.200s; /api/openapi.json lists them.", r.Method, r.URL.Path)))
}
