package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/store"
)

// largestPage is the most that the API lists at once.
const largestPage = 200

// A lister fetches a page, as the methods of a client do.
type lister[T any] func(c *client.Client, ctx context.Context, cursor string, limit int) (store.Page[T], error)

// listing returns a command that prints the whole of a list.
func listing[T any](k *keel, use, short, empty string, list lister[T], row func(T) []string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: short, Args: takes(0, 0), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[T], error) {
				return list(k.connect(cmd), cmd.Context(), cursor, limit)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, empty, row)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// gather joins pages until it has as many items as wanted, or all there are. To want 0 is to want all.
func gather[T any](wanted int, list func(cursor string, limit int) (store.Page[T], error)) (store.Page[T], error) {
	wanted = cmp.Or(wanted, math.MaxInt)
	all := store.Page[T]{Items: []T{}}
	for {
		page, err := list(all.Next, min(wanted-len(all.Items), largestPage))
		all.Items, all.Next = append(all.Items, page.Items...), page.Next
		if err != nil || all.Next == "" || len(all.Items) >= wanted {
			return all, err
		}
	}
}

// printList prints a page as JSON, or as a row for each item. That it is empty
// goes to stderr, so that stdout holds only rows.
func printList[T any](page store.Page[T], asJSON bool, empty string, row func(T) []string) (err error) {
	switch {
	case asJSON:
		err = printJSON(page)
	case len(page.Items) == 0:
		fmt.Fprintln(os.Stderr, empty)
	default:
		rows := make([][]string, len(page.Items))
		for i, item := range page.Items {
			rows[i] = row(item)
		}
		_, err = fmt.Println(view.For(os.Stdout).Fit(columns(rows)))
	}
	return err
}
