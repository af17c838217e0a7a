package main

import (
	"fmt"
	"html"
	"net/http"

	"keel/internal/lang"
)

func (w *window) status() (heading, reason, help string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.state.Reason == "" {
		return lang.T("Keel is starting…"), "", ""
	}
	return lang.T("Keel is not running"), w.state.Reason, lang.T("This window keeps trying, and opens Keel as soon as it can.")
}

// statusPage answers every request to the app's own origin. It is what shows until the service has first come up.
func (w *window) statusPage(http.Handler) http.Handler {
	return http.HandlerFunc(func(page http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(page, r)
			return
		}
		heading, reason, help := w.status()
		page.Header().Set("Content-Type", "text/html; charset=utf-8")
		page.Header().Set("Cache-Control", "no-store")
		page.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		fmt.Fprintf(page, statusHTML, heading, html.EscapeString(reason), help)
	})
}

const statusHTML = `<!doctype html>
<html style="color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif">
<body style="max-width: 36rem; margin: 28vh auto 0; padding: 0 24px">
<h1 style="font-size: 20px">%s</h1>
<p style="white-space: pre-wrap; overflow-wrap: anywhere">%s</p>
<p style="opacity: .65">%s</p>`
