package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/setup"
)

func (k *keel) secret() *cobra.Command {
	return group(&cobra.Command{Use: "secret", Short: lang.T("Keep keys that the model must not see")},
		k.setSecret(), k.listSecrets(), k.removeSecret())
}

func (k *keel) setSecret() *cobra.Command {
	return &cobra.Command{
		Use:   "set NAME",
		Short: lang.T("Save a secret, typed unseen or piped in"),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fault.Invalid.Mark(lang.Errorf("A value on the command line stays in the shell's history; give only the name, and type the value or pipe it in."))
			}
			return takesID(1, 1)(cmd, args)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			value, err := readSecret(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return k.connect(cmd).SetSecret(cmd.Context(), args[0], value)
		},
	}
}

// readSecret returns a line that is typed, or else all of stdin, or enough of
// it to be refused as too long.
func readSecret(ctx context.Context, name string) (string, error) {
	if isTerminal(os.Stdin) {
		questions := newInterview(ctx)
		value := questions.askSecret(lang.T("Value of %s (hidden)", view.Clean(name)))
		if errors.Is(questions.err, io.EOF) { // Ctrl-C or Ctrl-D.
			return "", lang.Errorf("The secret was not saved.")
		}
		return value, questions.err
	}
	return interruptible(ctx, func() (string, error) {
		value, err := io.ReadAll(io.LimitReader(decoded(os.Stdin), setup.MaxSecret+1))
		if err == nil && len(value) <= setup.MaxSecret {
			err = checkEncoding(string(value))
		}
		return string(value), err
	})
}

func (k *keel) listSecrets() *cobra.Command {
	return listing(k, "list", lang.T("List the names of the secrets"), lang.T("There are no secrets; `keel secret set NAME` saves one."),
		(*client.Client).Secrets, func(s setup.Secret) []string {
			return []string{s.Name}
		})
}

func (k *keel) removeSecret() *cobra.Command {
	return k.onID("remove NAME", lang.T("Remove a secret"), func(ctx context.Context, c *client.Client, id string) error { return c.RemoveSecret(ctx, id) })
}
