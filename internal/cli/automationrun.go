package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/automation"
	"keel/internal/cli/view"
	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/snip"
	"keel/internal/store"
)

func (k *keel) automationHistory() *cobra.Command {
	var (
		limit uint16
		one   string
	)
	cmd := k.onAutomation("history", lang.T("List what came of an automation's slots, latest first"), true, func(ctx context.Context, a chosenAutomation) error {
		if one != "" {
			return showExecution(ctx, a, one)
		}
		page, err := gather(int(limit), func(cursor string, limit int) (store.Page[automation.Execution], error) {
			return a.client.Executions(ctx, a.ID, cursor, limit)
		})
		if err != nil {
			return err
		}
		return printList(page, a.asJSON, lang.T("It has not fired yet."), func(x automation.Execution) []string {
			return append(executionRow(x), fmt.Sprintf("%.200s", snip.OneLine(cmp.Or(x.Reason, x.Result))))
		})
	})
	cmd.Flags().Uint16Var(&limit, "limit", 20, lang.T("list the latest `N`, or with 0 all"))
	cmd.Flags().StringVar(&one, "execution", "", lang.T("print the whole of the execution with this `ID`"))
	return cmd
}

func showExecution(ctx context.Context, a chosenAutomation, id string) error {
	x, err := a.client.Execution(ctx, id)
	switch {
	case err != nil:
	case x.AutomationID != a.ID:
		err = fault.NotFound.Mark(lang.Errorf("That execution belongs to %q.", x.Name))
	case a.asJSON:
		err = printJSON(x)
	default:
		_, err = fmt.Println(executionInFull(x))
	}
	return err
}

func executionRow(x automation.Execution) []string {
	var cost string
	if x.Cost > 0 {
		cost = fmt.Sprintf("$%.4f", x.Cost)
	}
	return []string{x.ID, x.Slot.Local().Format(time.DateTime), word.Of(x.Source), word.Of(x.Status), cost}
}

func executionInFull(x automation.Execution) string {
	lines := []string{columns([][]string{executionRow(x)}), x.Reason, x.Result}
	for _, file := range x.Files {
		lines = append(lines, "+ "+file.Name())
	}
	if x.SessionID != "" {
		lines = append(lines, lang.T("Its transcript: keel session show %s", x.SessionID))
	}
	return view.Clean(view.Stack(lines...))
}

func (k *keel) runAutomation() *cobra.Command {
	var wait bool
	cmd := k.onAutomation("run", lang.T("Fire an automation now, and print the execution's id"), true, func(ctx context.Context, a chosenAutomation) error {
		x, err := a.client.RunAutomation(ctx, a.ID)
		if err == nil && wait {
			x, err = awaitExecution(ctx, a, x)
		}
		switch {
		case err != nil:
		case a.asJSON:
			err = printJSON(x)
		case !wait:
			_, err = fmt.Println(x.ID)
		case x.Result != "" && isTerminal(os.Stdout):
			_, err = fmt.Println(view.Clean(x.Result))
		case x.Result != "":
			_, err = fmt.Println(x.Result)
		}
		if err != nil || !wait {
			return err
		}
		if x.Status != automation.Completed && x.Status != automation.Skipped {
			return errors.New(cmp.Or(x.Reason, word.Of(x.Status)))
		}
		if x.Reason != "" {
			fmt.Fprintln(os.Stderr, view.Clean(x.Reason))
		}
		return nil
	})
	cmd.Flags().BoolVar(&wait, "wait", false, lang.T("wait for its end, and print its result"))
	return cmd
}

// awaitExecution returns an execution once it has ended. It gives up if the server goes,
// since this process would then own the data directory, and never carry the execution on.
func awaitExecution(ctx context.Context, a chosenAutomation, x automation.Execution) (_ automation.Execution, err error) {
	log := progress{}
	for pause := 10 * time.Millisecond; x.Status.Open(); pause = min(2*pause, time.Second/2) {
		if a.Automation, err = a.client.Automation(ctx, a.ID); err != nil {
			return x, err
		} else if a.Warning != "" {
			return x, errors.New(a.Warning)
		}
		if x.Status == automation.Retrying {
			log.say(view.Clean(lang.T("Attempt %d failed, and there will be another. %s", x.Attempts, x.Reason)))
		}
		if !lanes.Sleep(ctx, pause) {
			return x, context.Cause(ctx)
		}
		if x, err = a.client.Execution(ctx, x.ID); err != nil {
			return x, err
		}
	}
	return x, nil
}

// stopAutomation goes from the latest execution back to the one at work, so that no queued one takes its place.
func stopAutomation(ctx context.Context, a chosenAutomation) (err error) {
	if a.State != automation.Working {
		fmt.Fprintln(os.Stderr, lang.T("Nothing is running."))
		return nil
	}
	for page, more := (store.Page[automation.Execution]{}), true; more; more = page.Next != "" {
		if page, err = a.client.Executions(ctx, a.ID, page.Next, largestPage); err != nil {
			return err
		}
		for _, x := range page.Items {
			if !x.EndedAt.IsZero() {
				continue
			}
			if err := a.client.StopExecution(ctx, x.ID); err != nil || x.Status != automation.Queued {
				return err
			}
		}
	}
	return nil
}
