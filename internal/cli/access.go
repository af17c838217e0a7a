package cli

import (
	"fmt"
	"os"
	"runtime"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"keel/internal/config"
	"keel/internal/lang"
)

func (k *keel) link() *cobra.Command {
	return &cobra.Command{
		Use:   "link",
		Short: lang.T("Print a link that signs one browser in"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			link, err := k.connect(cmd).Link(cmd.Context())
			if err == nil {
				fmt.Println(link.URL)
			}
			return err
		},
	}
}

func (k *keel) signOut() *cobra.Command {
	return &cobra.Command{
		Use:   "sign-out",
		Short: lang.T("Sign every browser out"),
		Args:  takes(0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return k.connect(cmd).SignOutAll(cmd.Context()) },
	}
}

func (k *keel) token() *cobra.Command {
	return &cobra.Command{
		Use:   "token",
		Short: lang.T("Print the token of the HTTP API"),
		Args:  takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			token, err := k.readToken()
			if err == nil {
				fmt.Println(token)
			}
			return err
		},
	}
}

func (k *keel) readToken() (string, error) {
	if k.unusable != nil {
		return "", k.unusable
	}
	config.Tighten(k.home.TokenFile())
	return k.home.Token()
}

// atDesktop reports whether somebody sits where a browser would open.
func atDesktop() bool {
	if !isTerminal(os.Stdout) || os.Getenv("SSH_CONNECTION") != "" {
		return false
	}
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// openInBrowser does not wait, since the opener may last as long as the browser.
func openInBrowser(link string) {
	browser.Stdout, browser.Stderr = nil, nil
	go func() { _ = browser.OpenURL(link) }() // The link is on the screen too.
}
