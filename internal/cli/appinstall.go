package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/lang"
	"keel/internal/miniapp"
	"keel/internal/miniapp/scaffold"
)

func newApp() *cobra.Command {
	cmd := &cobra.Command{Use: "new DIR", Short: lang.T("Write a working app to start from, whose id is the folder's name"), Args: takesID(1, 1)}
	extension := cmd.Flags().Bool("extension", false, lang.T("write an extension, which has no page"))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		files, err := scaffold.Files(filepath.Base(dir), *extension)
		if err != nil {
			return err
		}
		if err := writeAllNew(dir, files); err != nil {
			return err
		}
		_, err = fmt.Println(lang.T("Wrote %s. Edit app.json and server.ts there; `keel app check` with that folder tries it, and `keel app install` installs it.", view.Clean(args[0])))
		return err
	}
	return cmd
}

// writeAllNew writes no file if any of them is there already.
func writeAllNew(dir string, files map[string][]byte) error {
	for name := range files {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return lang.Errorf("Nothing was written, since %s exists already.", filepath.Join(dir, name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// reviewApp returns the order that would install what it has reviewed.
func (k *keel) reviewApp(cmd *cobra.Command, typed string) (review miniapp.Review, order miniapp.Order, err error) {
	if order.Source.Source, err = sourceOf(typed); err == nil {
		review, err = k.connect(cmd).ReviewApp(cmd.Context(), order.Source)
	}
	order.Digest = review.Digest
	return review, order, err
}

func (k *keel) checkApp() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "check DIR_OR_ZIP_OR_URL", Short: lang.T("Build a package and try it on scratch data"), Args: takesID(1, 1)}
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		review, _, err := k.reviewApp(cmd, args[0])
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(review)
		}
		_, err = fmt.Println(view.Clean(view.Spaced(review.Text, strings.Join(review.Tried, "\n"), lang.T("It passes. Nothing was installed."))))
		return err
	}
	return cmd
}

func (k *keel) installApp() *cobra.Command {
	cmd := &cobra.Command{Use: "install DIR_OR_ZIP_OR_URL", Short: lang.T("Show what a package may do, and install or upgrade it"), Args: takesID(1, 1)}
	yes := yesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		review, order, err := k.reviewApp(cmd, args[0])
		if err != nil {
			return lang.Errorf("Nothing was installed. %w", err)
		}
		if err := confirmInstall(cmd.Context(), review.Text, *yes); err != nil {
			return err
		}
		installed, err := k.connect(cmd).InstallApp(cmd.Context(), order)
		if err == nil {
			fmt.Println(lang.T("Installed: %s", installed.ID+" "+installed.Manifest.Version))
			warnIfUnused(installed)
		}
		return err
	}
	return cmd
}
