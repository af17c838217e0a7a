//go:build linux

package e2e

import (
	"testing"

	"keel/e2e/harness"
	"keel/internal/journal"
	"keel/internal/project"
	"keel/internal/store"
)

func TestALeaderIsListedWhereverItsProjectDoesNotShowIt(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	s := k.Serve()
	plain := func(query string) int {
		return len(harness.Call[store.Page[journal.Session]](s, "GET /api/sessions?plain=true"+query, nil).Items)
	}
	p := harness.Call[project.Project](s, "POST /api/projects", object{"path": k.Dir})
	equal(t, "with its project", plain(""), 0)
	harness.Call[object](s, "PATCH /api/sessions/"+p.LeaderID, object{"trashed": true})
	equal(t, "in the trash", plain("&trashed=true"), 1)
	harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})
	s.Do("DELETE /api/projects/"+p.ID, nil)
	equal(t, "its successor, once the project is forgotten", plain(""), 1)
}
