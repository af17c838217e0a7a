package cli

import (
	"fmt"
	"math"
	"os"
	"strings"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/lang"
	"keel/internal/search"
	"keel/internal/store"
)

func (k *keel) search() *cobra.Command {
	var (
		r      search.Request
		most   uint16
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "search WORD...",
		Short: lang.T("Search all conversations"),
		Args:  takes(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, words []string) error {
			r.Text = strings.Join(words, " ")
			hits, err := gather(int(most), func(cursor string, limit int) (store.Page[search.Hit], error) {
				r.Cursor, r.Limit = cursor, limit
				return k.connect(cmd).Search(cmd.Context(), r)
			})
			switch {
			case err != nil:
				return err
			case asJSON || len(hits.Items) == 0:
				return printList(hits, asJSON, search.NothingFound(), nil)
			}
			page := view.For(os.Stdout)
			var shown []string
			for _, hit := range hits.Items {
				shown = append(shown, page.Paint(view.Dim, hit.SessionID+"  "+view.Clean(hit.Heading()))+"\n"+highlighted(page, hit))
			}
			_, err = fmt.Println(strings.Join(shown, "\n\n"))
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&r.SessionID, "session", "", lang.T("search only the session with this `ID`"))
	flags.StringVar(&r.ProjectID, "project", "", lang.T("search only the project with this `ID`"))
	flags.StringVar(&r.Agent, "agent", "", lang.T("search only the sessions with the agent of this `NAME`"))
	flags.StringVar(&r.Channel, "channel", "", lang.T("search only the chats of the account with this `NAME`"))
	flags.StringVar((*string)(&r.Role), "role", "", lang.T("search only what this `ROLE` said: user or assistant"))
	flags.StringVar(&r.After, "after", "", lang.T("start at this `DAY`"))
	flags.StringVar(&r.Before, "before", "", lang.T("stop before this `DAY`"))
	flags.Uint16Var(&most, "limit", 10, lang.T("list at most `N`; 0 lists all"))
	completeFlag(cmd, "session", k.completeSessions)
	completeFlag(cmd, "project", k.completeProjects)
	completeFlag(cmd, "agent", k.completeAgents)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// highlighted returns a hit's snippet with its matches in bold.
func highlighted(page view.Page, hit search.Hit) string {
	units := utf16.Encode([]rune(hit.Snippet))
	part := func(from, to int) string { return view.Clean(string(utf16.Decode(units[from:to]))) }
	var line strings.Builder
	done := 0
	for _, h := range hit.Highlights {
		line.WriteString(part(done, h.Start) + page.Paint(view.Bold, part(h.Start, h.End)))
		done = h.End
	}
	return line.String() + part(done, len(units))
}
