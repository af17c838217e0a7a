package cli

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/lang"
)

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, lang.T("print JSON"))
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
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
