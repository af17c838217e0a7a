package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/endpoint"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/logs"
	"keel/internal/snip"
)

// serviceLogs reads the files themselves, since it is most needed when no server answers.
func (k *keel) serviceLogs() *cobra.Command {
	cmd := &cobra.Command{Use: "logs", Short: lang.T("Print the latest of Keel's log"), Args: takes(0, 0)}
	lines := cmd.Flags().Uint16P("lines", "n", 50, lang.T("print `N` records"))
	follow := cmd.Flags().BoolP("follow", "f", false, lang.T("go on printing new ones"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		query := logs.Query{Paging: endpoint.Paging{Limit: max(int(*lines), 1)}}
		for ctx := cmd.Context(); ctx.Err() == nil; lanes.Sleep(ctx, 300*time.Millisecond) {
			page, err := logs.Reader{Path: k.local().Log()}.Read(ctx, &query)
			for _, record := range slices.Backward(page.Items) {
				fmt.Println(view.Clean(logLine(record)))
			}
			if err = cmp.Or(k.unusable, err); err != nil || !*follow {
				return err
			}
			query.Since, query.Limit = page.Latest, 1<<16
		}
		return nil
	}
	return cmd
}

func logLine(r logs.LogRecord) string {
	words := []string{r.Time.Local().Format(time.DateTime), strings.ToUpper(r.Level), r.Message}
	for _, field := range r.Fields {
		words = append(words, field.Name+"="+snip.OneLine(field.Value))
	}
	return strings.Join(words, " ")
}

// serviceFailure returns why the service went down, if the log's latest word on it says so and is from some time on.
func (k *keel) serviceFailure(ctx context.Context, since time.Time) error {
	page, err := logs.Reader{Path: k.local().Log()}.Read(ctx, &logs.Query{Text: "the service ", Paging: endpoint.Paging{Limit: 50}})
	for _, record := range page.Items {
		if record.Message == listening || record.Time.Before(since) {
			break
		} else if record.Message == cannotServe && len(record.Fields) > 0 {
			return errors.New(record.Fields[0].Value)
		}
	}
	return err
}
