package auth

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"html"
	"net/http"
	"strings"

	"keel/internal/lang"
)

//go:embed page.html
var page string

// writePage sends the same page to everybody. Its script finds out which part to show.
func writePage(w http.ResponseWriter) {
	nonce := rand.Text()
	var filling []string
	for name, text := range map[string]string{
		"nonce":          nonce,
		"language":       lang.T("en"),
		"link.title":     lang.T("Sign in to Keel"),
		"link.text":      lang.T("This browser will stay signed in for %d days. The link works once.", int(signInLife.Hours()/24)),
		"link.button":    lang.T("Sign in"),
		"in.title":       lang.T("You are signed in"),
		"in.text":        lang.T("This browser can use Keel's API. To talk to Keel, run this in a terminal:"),
		"in.api":         lang.T("The API's description"),
		"in.out":         lang.T("Sign out"),
		"in.everywhere":  lang.T("Sign out everywhere"),
		"out.title":      lang.T("You are not signed in"),
		"expired.title":  lang.T("This link has expired or has been used"),
		"out.text":       lang.T("For a new link, run this where Keel is running:"),
		"failed.title":   lang.T("That did not work"),
		"failed.offline": lang.T("Keel does not answer; check that it is running."),
		"failed.button":  lang.T("Try again"),
		"noscript":       lang.T("Signing in needs JavaScript."),
	} {
		filling = append(filling, "{{"+name+"}}", html.EscapeString(text))
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf(
		"default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%[1]s'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'", nonce))
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.Header().Set("Referrer-Policy", "same-origin")
	_, _ = strings.NewReplacer(filling...).WriteString(w, page) // The client has gone.
}
