package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/api"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/transcript"
)

// waits returns the commands that list and answer approvals and questions.
func (k *keel) waits() []*cobra.Command {
	approve := k.responder("approve CODE [session|always]", lang.T("Allow what waits: once, or for longer"), func(word string) engine.Response {
		return engine.Response{Decision: journal.Decision(cmp.Or(strings.ToLower(word), string(journal.Once)))}
	})
	approve.Args = cobra.MatchAll(takesID(1, 2), func(cmd *cobra.Command, args []string) error {
		if len(args) == 2 && !journal.Decision(strings.ToLower(args[1])).Allows() {
			return lang.Errorf("Write it as: %s", cmd.UseLine())
		}
		return nil
	})
	return []*cobra.Command{
		k.listApprovals(), approve,
		k.responder("deny CODE [REASON]", lang.T("Refuse what waits"), func(reason string) engine.Response {
			return engine.Response{Decision: journal.Denied, Answer: reason}
		}),
		k.responder("answer CODE TEXT", lang.T("Answer the question that waits"), func(text string) engine.Response {
			return engine.Response{Answer: text}
		}),
	}
}

func (k *keel) listApprovals() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "approvals",
		Short: lang.T("List all that waits for your answer"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[journal.Approval], error) {
				return k.connect(cmd).Approvals(cmd.Context(), "", cursor, limit)
			})
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(all)
			case len(all.Items) == 0:
				fmt.Fprintln(os.Stderr, lang.T("Nothing is waiting for you."))
			}
			page := view.For(os.Stdout)
			for _, a := range all.Items {
				heading := lang.T("Session %s, asked %s", a.SessionID, a.AskedAt.Local().Format(listedTime))
				fmt.Printf("%s\n%s\n%s\n\n", page.Paint(view.Dim, heading), page.Card(a.Wait), page.Paint(view.Dim, page.Text(howToAnswer(a.Wait))))
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func howToAnswer(wait journal.Wait) string {
	if wait.Question != nil {
		return lang.T("To answer: keel answer %s TEXT", wait.Code)
	}
	return lang.T("To answer: keel approve %s, or keel deny %[1]s", wait.Code)
}

// responder returns a command that answers a wait, and then follows its run as ask does.
func (k *keel) responder(use, short string, response func(words string) engine.Response) *cobra.Command {
	var detach bool
	cmd := &cobra.Command{
		Use:               use,
		Short:             short,
		Args:              takesID(1, math.MaxInt),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, c := cmd.Context(), k.connect(cmd)
			approval, err := c.Respond(ctx, args[0], response(strings.Join(args[1:], " ")))
			if err != nil {
				return err
			}
			if detach {
				fmt.Fprintln(os.Stderr, transcript.Verdict(approval.Outcome, ""))
				return nil
			}
			talk := client.Conversation{Client: c, ID: approval.SessionID}
			return conclude(watch(ctx, talk, api.Accepted{RunID: approval.RunID, Seq: approval.Seq + 1}, canAsk()))
		},
	}
	cmd.Flags().BoolVar(&detach, "detach", false, lang.T("do not follow the run"))
	return cmd
}
