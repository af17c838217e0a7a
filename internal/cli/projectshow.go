package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/automation"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/command"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/permission"
	"keel/internal/project"
	"keel/internal/shortcut"
	"keel/internal/skill"
	"keel/internal/store"
)

// latestSessions is how many of a project's sessions show lists.
const latestSessions = 10

// belongings are a project with all that is its own.
type belongings struct {
	project.Project
	Sessions    []journal.Session       `json:"sessions"`
	Rules       []permission.Rule       `json:"rules"`
	Skills      []skill.Skill           `json:"skills"`
	Shortcuts   []shortcut.Shortcut     `json:"shortcuts"`
	Automations []automation.Automation `json:"automations"`
}

func (k *keel) showProject() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "show [ID]",
		Short:             lang.T("Show a project, by default this directory's, with all that belongs to it"),
		Args:              takes(0, 1),
		ValidArgsFunction: firstArg(k.completeProjects),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := k.chosenProject(cmd, args...)
			if err != nil {
				return err
			}
			b, err := belongingsOf(cmd.Context(), k.connect(cmd), p)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(b)
			}
			_, err = fmt.Println(view.For(os.Stdout).Fit(b.String()))
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func belongingsOf(ctx context.Context, c *client.Client, p project.Project) (belongings, error) {
	sessions, err := c.Sessions(ctx, journal.Filter{ProjectID: p.ID, Limit: latestSessions})
	rules, rulesErr := gather(math.MaxInt, func(cursor string, limit int) (store.Page[permission.Rule], error) {
		return c.ProjectRules(ctx, p.ID, cursor, limit)
	})
	skills, skillsErr := gather(math.MaxInt, func(cursor string, limit int) (page store.Page[skill.Skill], err error) {
		if p.State != project.Fine {
			return page, nil
		}
		return c.Skills(ctx, command.Where{Dir: p.Path}, cursor, limit)
	})
	skills.Items = slices.DeleteFunc(skills.Items, func(s skill.Skill) bool { return s.Level != skill.Project })
	shortcuts, shortcutsErr := shortcutsOf(ctx, c, p.ID)
	automations, automationsErr := gather(math.MaxInt, func(cursor string, limit int) (store.Page[automation.Automation], error) {
		return c.Automations(ctx, automation.Filter{ProjectID: p.ID}, cursor, limit)
	})
	return belongings{p, sessions.Items, rules.Items, skills.Items, shortcuts.Items, automations.Items},
		cmp.Or(err, rulesErr, skillsErr, shortcutsErr, automationsErr)
}

func (b belongings) String() string {
	parts := []string{
		strings.TrimSpace(columns([][]string{{b.ID, b.Name, b.Path, b.Model, string(b.Thinking)}}) + "\n" + view.Clean(b.Problem)),
		headed(lang.T("Latest sessions"), b.Sessions, sessionRow),
		headed(lang.T("Rules"), b.Rules, func(r permission.Rule) []string { return []string{r.ID, word.Of(r.Effect), string(r.Target)} }),
		headed(lang.T("Skills"), b.Skills, func(s skill.Skill) []string { return []string{s.Name, s.Summary()} }),
		headed(lang.T("Shortcuts"), b.Shortcuts, shortcutRow),
		headed(lang.T("Automations"), b.Automations, func(a automation.Automation) []string { return []string{a.ID, word.Of(a.State), a.Name, a.Words} }),
	}
	return strings.Join(parts, "\n\n")
}

// headed returns a row for each item, indented under a heading.
func headed[T any](heading string, items []T, row func(T) []string) string {
	var rows [][]string
	for _, item := range items {
		rows = append(rows, append([]string{""}, row(item)...))
	}
	return heading + "\n" + cmp.Or(columns(rows), "  "+lang.T("None."))
}
