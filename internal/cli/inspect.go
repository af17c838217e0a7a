package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/inspect"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/store"
	"keel/internal/usage"
)

func (k *keel) inspect() *cobra.Command {
	return group(&cobra.Command{Use: "inspect", Short: lang.T("See what models were sent, and where a run's time went")},
		k.listRequests(), k.showRequest(), k.printBody(), k.printTrace())
}

func (k *keel) listRequests() *cobra.Command {
	var asJSON bool
	cmd := k.onSession("list [SESSION]", lang.T("List the requests of a session, by default this directory's latest"), func(ctx context.Context, c *client.Client, args []string) error {
		session, err := sessionOrLatest(ctx, c, args)
		if err != nil {
			return err
		}
		page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[inspect.Request], error) {
			return c.Requests(ctx, session, cursor, limit)
		})
		if err != nil {
			return err
		}
		return printList(page, asJSON, lang.T("This session has made no request."), requestRow)
	})
	cmd.Args = takes(0, 1)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func sessionOrLatest(ctx context.Context, c *client.Client, args []string) (string, error) {
	if len(args) > 0 {
		return args[0], checkID(args[0])
	}
	dir, err := workingDir()
	if err != nil {
		return "", err
	}
	session, err := latestIn(ctx, c, dir, "")
	if err == nil && session == "" {
		err = fault.NotFound.Mark(lang.Errorf("This directory has no session; `keel session list` shows the others."))
	}
	return session, err
}

func requestRow(r inspect.Request) []string {
	outcome := cmp.Or(r.Error, usage.Describe(r.Usage, r.Cost))
	if r.Status == "open" {
		outcome = lang.T("no reply")
	}
	return []string{r.ID, word.Of(r.Purpose), r.Model, milliseconds(r.TookMS), outcome}
}

func milliseconds(n int64) string { return (time.Duration(n) * time.Millisecond).String() }

func (k *keel) showRequest() *cobra.Command {
	var asJSON bool
	cmd := k.onID("show REQUEST", lang.T("Print the size of each part of a request"), func(ctx context.Context, c *client.Client, id string) error {
		details, err := c.Request(ctx, id)
		if err != nil || asJSON {
			return printUnless(err, details)
		}
		rows := [][]string{}
		for _, part := range details.Parts {
			rows = append(rows, []string{part.Kind, part.Name, fmt.Sprintf("%6d", part.Tokens)})
		}
		rows = append(rows, []string{lang.T("estimated tokens"), "", fmt.Sprintf("%6d", details.Tokens.Total())})
		fmt.Printf("%s\n\n%s\n", columns([][]string{requestRow(details.Request)}), columns(rows))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printUnless(err error, value any) error {
	if err != nil {
		return err
	}
	return printJSON(value)
}

func (k *keel) printBody() *cobra.Command {
	return k.onID("body REQUEST", lang.T("Print the exact bytes of a request"), func(ctx context.Context, c *client.Client, id string) error {
		return c.CopyRequest(ctx, id, os.Stdout)
	})
}

func (k *keel) printTrace() *cobra.Command {
	var asJSON bool
	cmd := k.onID("trace RUN", lang.T("Print a run's requests, calls and waits; RUN is SESSION-TURN"), func(ctx context.Context, c *client.Client, id string) error {
		trace, err := c.Trace(ctx, id)
		if err != nil || asJSON {
			return printUnless(err, trace)
		}
		var rows [][]string
		for _, span := range trace.Spans {
			row := []string{"+" + milliseconds(span.StartMS), milliseconds(span.TookMS), span.Kind, span.Name, span.RequestID}
			if span.Failed {
				row = append(row, lang.T("failed"))
			} else if span.RequestID != "" {
				row = append(row, usage.Describe(span.Usage, span.Cost))
			}
			rows = append(rows, row)
		}
		rows = append(rows, []string{lang.T("in all"), milliseconds(trace.TookMS), "", "", "", usage.Describe(trace.Usage, trace.Cost)})
		fmt.Println(view.For(os.Stdout).Fit(columns(rows)))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}
