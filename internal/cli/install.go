package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/parcel"
)

// sourceOf returns a URL or a path as the owner of the data directory, which works elsewhere, can use it.
func sourceOf(typed string) (string, error) {
	if parcel.IsRemote(typed) {
		return typed, nil
	}
	return filepath.Abs(typed)
}

func yesFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().BoolP("yes", "y", false, lang.T("install without asking"))
}

// confirmInstall shows a review of skills or of an app, and fails unless the user agrees to it.
func confirmInstall(ctx context.Context, review string, yes bool) error {
	if fmt.Println(view.Clean(review)); yes {
		return nil
	}
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return fault.Invalid.Mark(lang.Errorf("Nothing was installed, since there is no terminal to ask on. Add --yes if you trust this source."))
	}
	typed := newInterview(ctx).ask(lang.T("Install? y or n"), "n")
	if engine.ResponseTo(journal.Wait{}, typed).Decision != journal.Once {
		return lang.Errorf("Nothing was installed.")
	}
	return nil
}
