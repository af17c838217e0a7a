package cli

import (
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/store"
	"keel/internal/usage"
)

func (k *keel) usage() *cobra.Command {
	var (
		q      usage.Query
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "usage",
		Short: lang.T("Report tokens and cost"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if to, err := time.Parse(time.DateOnly, q.To); err == nil && !cmd.Flags().Changed("from") {
				q.From = usualStart(to)
			}
			page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[usage.Row], error) {
				q.Cursor, q.Limit = cursor, limit
				return k.connect(cmd).Usage(cmd.Context(), q)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, lang.T("No model was used in those days."), func(r usage.Row) []string {
				keys := map[string]string{"day": r.Day, "model": r.Model, "agent": r.Agent, "channel": word.Of(r.Channel)}
				var row []string
				for _, by := range q.By {
					row = append(row, keys[by])
				}
				return append(row, strconv.Itoa(r.Requests)+"×", usage.Describe(r.Usage, r.Cost))
			})
		},
	}
	cmd.Flags().StringSliceVar(&q.By, "by", []string{"day", "model"}, lang.T("group by any of day, model, agent and channel"))
	cmd.Flags().StringVar(&q.From, "from", usualStart(time.Now()), lang.T("start at this `DAY`"))
	cmd.Flags().StringVar(&q.To, "to", "", lang.T("end with this `DAY`"))
	jsonFlag(cmd, &asJSON)
	return cmd
}

// usualStart returns the first day of a report that names only its last.
func usualStart(last time.Time) string {
	const days = 30
	return last.AddDate(0, 0, 1-days).Format(time.DateOnly)
}
