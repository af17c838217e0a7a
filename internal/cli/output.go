package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/lang"
	"keel/internal/store"
)

// largestPage is the most that the API lists at once.
const largestPage = 200

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, lang.T("print JSON"))
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// gather joins pages until it has as many items as wanted, or all there are.
func gather[T any](wanted int, list func(cursor string, limit int) (store.Page[T], error)) (store.Page[T], error) {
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

// columns aligns rows by the width of their cells, which text/tabwriter gets wrong in Chinese.
func columns(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = view.Clean(row[i])
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row {
			lines[n] += cell + strings.Repeat(" ", widths[i]+2-ansi.StringWidth(cell))
		}
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return strings.Join(lines, "\n")
}
