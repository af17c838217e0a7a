package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/config"
	"keel/internal/eval"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// errUnreached gives an exit code of its own to an evaluation in which a model gave no answer.
var errUnreached = errors.New("unreached")

func (k *keel) eval() *cobra.Command {
	var (
		e            = eval.Eval{Home: k.home}
		list, asJSON bool
	)
	cmd := &cobra.Command{
		Use:               "eval [TASK|AREA...]",
		Short:             lang.T("Try models on everyday tasks, and report passes, tokens and cost"),
		Example:           "  keel eval\n  keel eval --model ollama/qwen3 --model ollama/gemma3\n  keel eval files memory/recall --keep",
		ValidArgsFunction: completeTasks,
		RunE: func(cmd *cobra.Command, names []string) (err error) {
			if e.Tasks, err = eval.Tasks(names...); err != nil {
				return err
			} else if list {
				return printList(store.Page[eval.Task]{Items: e.Tasks}, asJSON, "", func(t eval.Task) []string { return []string{t.Name, t.About} })
			}
			return k.evaluate(cmd.Context(), &e, asJSON)
		},
	}
	cmd.Flags().StringArrayVar(&e.Models, "model", nil, lang.T("try this `PROVIDER/MODEL`; repeat it to compare several"))
	completeFlag(cmd, "model", cobra.NoFileCompletions)
	thinkingFlag(cmd, &e.Thinking)
	cmd.Flags().DurationVar(&e.Time, "timeout", 5*time.Minute, lang.T("give each task this much `TIME`"))
	cmd.Flags().IntVar(&e.Steps, "steps", 20, lang.T("give each task `N` replies of the model"))
	cmd.Flags().BoolVar(&e.Keep, "keep", false, lang.T("keep each task's files and transcript"))
	cmd.Flags().BoolVar(&list, "list", false, lang.T("list the tasks, and run none"))
	jsonFlag(cmd, &asJSON)
	return cmd
}

func completeTasks(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	tasks, _ := eval.Tasks() // Then there is nothing to offer.
	for _, task := range tasks {
		if area := path.Dir(task.Name); !slices.Contains(names, area) {
			names = append(names, area)
		}
		names = append(names, cobra.CompletionWithDesc(task.Name, task.About))
	}
	return names, ordered
}

// evaluate is no client of the user's Keel, of which it only reads the settings.
func (k *keel) evaluate(ctx context.Context, e *eval.Eval, asJSON bool) (err error) {
	switch {
	case k.unusable != nil:
		return k.unusable
	case e.Steps <= 0 || e.Time <= 0:
		return fault.Invalid.Mark(lang.Errorf("--steps and --timeout must be more than 0."))
	case slices.Contains(e.Models, ""):
		return fault.Invalid.Mark(lang.Errorf("--model is empty; if it comes from a variable, check that it is set."))
	}
	if e.Settings, err = config.Open(string(k.home)); err != nil {
		return err
	}
	showProgress(e)
	report, err := e.Run(ctx)
	switch {
	case report.Models == nil:
	case asJSON:
		err = errors.Join(err, printJSON(report))
	default:
		fmt.Fprintln(os.Stderr)
		_, unprinted := fmt.Println(describeReport(report))
		err = errors.Join(err, unprinted)
	}
	return cmp.Or(err, verdictOf(report))
}

func verdictOf(report eval.Report) (err error) {
	if report.Interrupted {
		return errReported
	}
	for _, score := range report.Models {
		if slices.ContainsFunc(score.Results, func(r eval.Result) bool { return r.Status == eval.Unanswered }) {
			return errors.Join(errReported, errUnreached)
		} else if score.Failed > 0 {
			err = errReported
		}
	}
	return err
}
