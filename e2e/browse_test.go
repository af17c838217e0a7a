//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/browse"
	"keel/internal/inspect"
	"keel/internal/project"
	"keel/internal/store"
)

func TestBrowsingFiles(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	const key = "sk-browse-0123456789abcdefghij"
	s.Do("PUT /api/secrets/BROWSE_KEY", object{"value": key})
	for name, text := range map[string]string{
		".gitignore": "dist/\n", "dist/report.js": "total", "Makefile": "all:\n", "b.txt": "  Total (net): 5\n",
		"src/report.go": "// the total\n", "src/reader/port.go": "", "src/monthly_report.go": "",
		"keys.txt": "total" + strings.Repeat(" ", 380) + key,
	} {
		k.Write(name, text)
	}
	outside := t.TempDir()
	k.Write(filepath.Join(outside, "total.txt"), "total")
	dir := harness.Call[struct{ Dir string }](s, "GET /api/sessions/"+session, nil).Dir
	if err := os.Symlink(outside, filepath.Join(dir, "out")); err != nil {
		t.Fatal(err)
	}
	files := "GET /api/sessions/" + session + "/files"

	var listed []string
	for cursor := ""; ; {
		page := harness.Call[store.Page[browse.DirEntry]](s, files+"?limit=3&cursor="+cursor, nil)
		for _, f := range page.Items {
			listed = append(listed, fmt.Sprint(f.Path, " ", f.Dir, f.Size, f.Ignored))
		}
		if cursor = page.Next; cursor == "" {
			break
		}
	}
	equal(t, "the listing", listed, []string{
		"dist true 0 true", "src true 0 false", ".gitignore false 6 false", "b.txt false 17 false",
		"keys.txt false 415 false", "Makefile false 5 false", "out false 0 false",
	})
	refused(t, s.Do(files+"?path=out", nil), http.StatusForbidden)
	refused(t, s.Do(files+"?path=..", nil), http.StatusForbidden)
	refused(t, s.Do(files+"?path=absent", nil), http.StatusNotFound)

	search := func(route, in, q string) (found []string) {
		for _, m := range harness.Call[browse.FileMatches](s, route+"in="+in+"&q="+url.QueryEscape(q), nil).Items {
			found = append(found, strings.TrimSuffix(fmt.Sprintf("%s:%d:%s", m.Path, m.Line, m.Text), ":0:"))
		}
		return found
	}
	own := files + "/search?"
	equal(t, "names", search(own, "names", "Report"), []string{"src/report.go", "src/monthly_report.go", "src/reader/port.go"})
	equal(t, "the top level", search(own+"limit=2&", "names", ""), []string{"src", ".gitignore"})
	equal(t, "a literal", search(own, "contents", "total (NET"), []string{"b.txt:1:Total (net): 5"})
	lines := search(own, "contents", "total")
	if len(lines) != 3 || strings.Contains(lines[1], key[:8]) {
		t.Errorf("found %q, want three lines and no part of the key", lines)
	}

	elsewhere := harness.Call[project.Project](s, "POST /api/projects", object{"path": outside})
	equal(t, "a new session's", search("GET /api/sessions/new/files/search?project_id="+elsewhere.ID+"&", "names", "tot"), []string{"total.txt"})
	equal(t, "a new session's by default", s.Do("GET /api/sessions/new/files", nil).Status, http.StatusOK)
	refused(t, s.Do("GET /api/sessions/new/files?project_id=absent", nil), http.StatusNotFound)
}

func TestReadingRequests(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, inOrder(call("read", object{"path": "a.txt"}), say("Done.")))
	k.Write("a.txt", "apples")
	s.Ask(session, "read it")
	s.Ask(session, "thanks")
	requests := harness.Call[store.Page[inspect.Request]](s, "GET /api/runs/"+session+"-1/requests", nil).Items
	equal(t, "the first run's requests, and all", []int{len(requests), len(requestsOf(s, session))}, []int{2, 3})
	refused(t, s.Do("GET /api/runs/"+session+"-3/requests", nil), http.StatusNotFound)
	read := func(i int) inspect.Reading {
		return harness.Call[inspect.Reading](s, "GET /api/requests/"+requests[i].ID+"/text", nil)
	}
	first, second := read(0), read(1)
	equal(t, "before the first", first.Before, "")
	equal(t, "the second", []any{second.Before, second.Prefix, second.Shared}, []any{requests[0].ID, "held", len(first.Passages)})
	var all, added strings.Builder
	for _, p := range second.Passages {
		if fmt.Fprintln(&all, p.Kind, p.Name, p.Text); p.Change == "added" {
			fmt.Fprintln(&added, p.Kind, p.Name, p.Text)
		}
	}
	contains(t, "the text", all.String(), "tool grep Search file contents.", "\nall?\n  description: Replace every match", "user  read it")
	contains(t, "what was added", added.String(), "call read path: a.txt\nresult read ", "apples")
}

func TestAPlayerGetsALargeFileInParts(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	k.Write("film", strings.Repeat("x", 33<<20))
	for from, size := range map[int]int{0: 32 << 20, 32 << 20: 1 << 20} {
		request := s.Request("GET /api/sessions/"+session+"/file?path=film", nil)
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
		response, _ := harness.Try(request)
		equal(t, "the part", []int{response.Status, len(response.Body)}, []int{http.StatusPartialContent, size})
	}
}
