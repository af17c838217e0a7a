package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/plan"
	"keel/internal/store"
)

// planCommand starts the commands with which a plan says how to answer it here.
const planCommand = "keel plan"

func (k *keel) plan() *cobra.Command {
	members := []*cobra.Command{k.newPlan(), k.listPlans(), k.showPlan(), k.editPlan()}
	for _, action := range plan.Actions() {
		members = append(members, k.actOnPlan(action))
	}
	return group(&cobra.Command{Use: "plan", Short: lang.T("Draft, approve and steer long work that runs in the background")}, append(members, k.deletePlan())...)
}

func (k *keel) newPlan() *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:               "new GOAL",
		Short:             lang.T("Have a plan drafted, and change nothing until you approve it"),
		Args:              takes(1, math.MaxInt),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return k.draftPlan(cmd, t, strings.Join(args, " ")) },
	}
	k.targetFlags(cmd, &t)
	return cmd
}

// draftPlan prints the id of the draft. The run has shown the draft itself.
func (k *keel) draftPlan(cmd *cobra.Command, t target, goal string) error {
	ctx := cmd.Context()
	talk, _, err := k.open(cmd, t)
	if err == nil {
		err = checkNotWaiting(ctx, talk)
	}
	if err == nil && talk.ID != "" && t.settings() != (journal.Changed{}) {
		_, err = talk.ChangeSession(ctx, talk.ID, t.settings())
	}
	if err != nil {
		return err
	}
	if plan.IsOrder(goal) {
		return fault.Invalid.Mark(lang.Errorf("Write it as: %s", cmd.UseLine()))
	}
	talk, entered, err := talk.Enter(ctx, "/plan "+goal, "")
	if err != nil {
		return err
	}
	turn, err := watch(ctx, talk, entered.Sent, canAsk())
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, view.Clean(turn.Answer))
	page, err := talk.Plans(ctx, talk.ID, "", 1)
	if err = errors.Join(err, failureOf(turn)); err != nil {
		return err
	}
	if len(page.Items) == 0 || page.Items[0].Status != plan.Drafted {
		return lang.Errorf("The agent drafted no plan. To talk it over, run: keel chat --session %s", talk.ID)
	}
	fmt.Fprintln(os.Stderr, lang.T("To approve it, run: keel plan approve %s %d", page.Items[0].ID, page.Items[0].Latest.Number))
	_, err = fmt.Println(page.Items[0].ID)
	return err
}

func (k *keel) listPlans() *cobra.Command {
	return listing(k, "list", lang.T("List the plans"), lang.T("There are no plans; `keel plan new GOAL` has one drafted."),
		allPlans, func(p plan.Plan) []string {
			return []string{p.ID, word.Of(p.Status), p.Terms.Title, p.Summary}
		})
}

var allPlans lister[plan.Plan] = func(c *client.Client, ctx context.Context, cursor string, limit int) (store.Page[plan.Plan], error) {
	return c.Plans(ctx, "", cursor, limit)
}

// onPlan returns a command whose first argument is a plan's id.
func (k *keel) onPlan(use, short string, most int, run func(cmd *cobra.Command, id, rest string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: takesID(1, most), ValidArgsFunction: firstArg(k.completePlans),
		RunE: func(cmd *cobra.Command, args []string) error { return run(cmd, args[0], strings.Join(args[1:], " ")) },
	}
}

func (k *keel) completePlans(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return offer(k, cmd, allPlans, func(p plan.Plan) (string, string) { return p.ID, p.Terms.Title })
}

func (k *keel) showPlan() *cobra.Command {
	var asJSON bool
	cmd := k.onPlan("show ID", lang.T("Show a plan's steps, checks, grants and budget, and how it stands"), 1, func(cmd *cobra.Command, id, _ string) error {
		p, err := k.connect(cmd).Plan(cmd.Context(), id)
		if err == nil && asJSON {
			return printJSON(p)
		}
		return printPlan(p, err)
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printPlan(p plan.Plan, err error) error {
	if err == nil {
		_, err = fmt.Println(view.Clean(p.Describe(planCommand)))
	}
	return err
}

func (k *keel) actOnPlan(action plan.Action) *cobra.Command {
	var with plan.Particulars
	use, most := string(action)+" ID", 1
	switch action {
	case plan.Approve:
		use, most = use+" VERSION", 2
	case plan.Retry:
		use, most = use+" [NOTE]", math.MaxInt
	}
	cmd := k.onPlan(use, action.Help(), most, func(cmd *cobra.Command, id, rest string) error {
		c := k.connect(cmd)
		if action == plan.Approve && rest == "" { // The version is learnt by reading it.
			return cmp.Or(printPlan(c.Plan(cmd.Context(), id)), errReported)
		}
		with.Note = rest
		with.Version, _ = strconv.Atoi(rest) // Approval says what is wrong with none.
		p, err := c.ActOnPlan(cmd.Context(), id, action, with)
		if err == nil {
			_, err = fmt.Println(p.Brief())
		}
		return err
	})
	if action == plan.Raise {
		cmd.Flags().Float64Var(&with.Budget.Dollars, "dollars", 0, lang.T("set the whole plan's limit to this `AMOUNT`"))
		cmd.Flags().IntVar(&with.Budget.Tokens, "tokens", 0, lang.T("set the whole plan's limit to this `AMOUNT`"))
		cmd.Flags().Float64Var(&with.Budget.Minutes, "minutes", 0, lang.T("set the whole plan's limit to this `AMOUNT`"))
	}
	return cmd
}

func (k *keel) editPlan() *cobra.Command {
	return k.onPlan("edit ID", lang.T("Change a plan in your editor, which makes a version to approve"), 1, func(cmd *cobra.Command, id, _ string) error {
		p, err := k.connect(cmd).Plan(cmd.Context(), id)
		if err != nil {
			return err
		}
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(p.Latest.Proposal); err != nil {
			return err
		}
		err = inEditor("plan-"+p.ID+".json", text.String(), func(edited string) (err error) {
			revision, decoder := plan.Revision{Base: p.Latest.Number}, json.NewDecoder(strings.NewReader(edited))
			decoder.DisallowUnknownFields()
			if err = fault.Invalid.Mark(decoder.Decode(&revision.Proposal)); err == nil {
				p, err = k.connect(cmd).RevisePlan(cmd.Context(), id, revision)
			}
			return err
		})
		return printPlan(p, err)
	})
}

func (k *keel) deletePlan() *cobra.Command {
	return k.onPlan("delete ID", lang.T("Delete a plan, with the sessions of its steps"), 1, func(cmd *cobra.Command, id, _ string) error {
		return k.connect(cmd).DeletePlan(cmd.Context(), id)
	})
}
