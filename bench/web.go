//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"keel/internal/fakemodel"
)

// webSteps times a fetch and a click, on a short page and a long one.
func webSteps(ctx context.Context, l *lab) (rows []row, err error) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		paragraphs, _ := strconv.Atoi(r.URL.Path[1:]) // Any other page is empty.
		fmt.Fprint(w, `<!DOCTYPE html><title>Tides</title><p onclick="this.nextSibling.innerText = 'Count ' + ++count">More</p><p></p><script>count = 0</script>`)
		for i := range paragraphs {
			fmt.Fprintf(w, `<p>%s<a href="/%d">Chart %[2]d</a>`, strings.Repeat("The harbour, which freezes in winter, is dredged each spring. ", 7), i)
		}
	}))
	defer site.Close()
	a, err := l.serveKeel(ctx)
	if err == nil {
		err = callKeel(ctx, a, http.MethodPatch, "/api/config", object{"permissions": object{"allow_hosts": []string{site.Listener.Addr().String()}}}, new(struct{}))
	}
	if err != nil {
		return nil, err
	}
	_, noBrowser := exec.LookPath("chromium")
	for _, paragraphs := range []int{20, 2000} {
		s, err := a.newSession(ctx)
		if err != nil {
			return nil, err
		}
		page := fmt.Sprint(site.URL, "/", paragraphs)
		steps := []struct {
			name, want string
			call       fakemodel.Reply
		}{
			{"fetch", "Chart 1", fakemodel.Call("web_fetch", object{"url": page, "refresh": true})},
			{"open", "Tab 1: Tides", fakemodel.Call("browser_open", object{"url": page})},
			{"click", "+ Count", fakemodel.Call("browser_act", object{"action": "click", "text": "More"})},
		}
		if noBrowser != nil {
			steps = steps[:1]
		}
		for _, step := range steps {
			figures, err := medians(plan{warmUp: 1, samples: 7}, []session{s}, func(s session) (time.Duration, error) { return s.stepWith(step.call, step.want) })
			if err != nil {
				return nil, err
			}
			rows = append(rows, row{name: fmt.Sprintf("%s, %d paragraphs", step.name, paragraphs), baseline: alone, unit: "ms", figures: figures})
		}
	}
	return rows, nil
}
