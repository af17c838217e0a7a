package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/lang"
	"keel/internal/setup"
)

func (k *keel) login() *cobra.Command {
	return &cobra.Command{
		Use:               "login [PROVIDER]",
		Short:             lang.T("Get a key by signing in to a provider, by default openrouter"),
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, c, name := cmd.Context(), k.connect(cmd), cmp.Or(strings.Join(args, ""), "openrouter")
			back, err := newWayBack()
			if err != nil {
				return err
			}
			defer back.server.Close()
			begun, err := c.BeginSignIn(ctx, setup.NewSignIn{Provider: name, Callback: back.url})
			if err != nil {
				return err
			}
			fmt.Fprintln(os.Stderr, lang.T("Open this page and allow Keel a key. If the browser is on another machine, paste here the address that it ends at."))
			if fmt.Fprintln(os.Stderr, begun.URL); atDesktop() {
				openInBrowser(begun.URL)
			}
			code, err := back.await(ctx)
			if err != nil {
				return err
			}
			options, err := c.FinishSignIn(ctx, setup.Consent{Provider: name, Code: code, Verifier: begun.Verifier})
			if err == nil {
				fmt.Println(lang.T("The key is saved. The default model is %s.", options.Model))
			}
			return err
		},
	}
}

// A wayBack is where a browser returns to with a code.
type wayBack struct {
	url    string
	server *http.Server
	codes  chan string
}

func newWayBack() (*wayBack, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	path, mux := "/"+rand.Text(), http.NewServeMux() // No other page can guess it.
	b := &wayBack{fmt.Sprintf("http://localhost:%d%s", listener.Addr().(*net.TCPAddr).Port, path), &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}, make(chan string, 2)}
	mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, lang.T("You can close this page, and go back to the terminal."))
		_ = http.NewResponseController(w).Flush() // The code counts even if the browser has gone.
		select {
		case b.codes <- r.URL.Query().Get("code"):
		default:
		}
	})
	go b.server.Serve(listener) //nolint:errcheck // It ends when it is closed.
	return b, nil
}

// await returns the code, from the browser or as it is pasted.
func (b *wayBack) await(ctx context.Context) (string, error) {
	go func() {
		for lines := inputLines(); ; {
			line, err := nextLine(ctx, lines)
			if err != nil {
				return
			}
			if line = strings.TrimSpace(line); line != "" { // A stray Enter gives nothing up.
				b.codes <- codeIn(line)
				return
			}
		}
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case code := <-b.codes:
		if code == "" {
			return "", lang.Errorf("The provider gave no code, so nothing was saved.")
		}
		return code, nil
	}
}

// codeIn takes a code by itself, or an address with or without its scheme.
func codeIn(pasted string) string {
	if address, err := url.Parse(pasted); err == nil && (address.Host != "" || address.RawQuery != "") {
		return address.Query().Get("code")
	}
	return pasted
}
