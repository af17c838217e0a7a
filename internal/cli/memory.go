package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/memory"
	"keel/internal/store"
)

func (k *keel) memory() *cobra.Command {
	return group(&cobra.Command{Use: "memory", Aliases: []string{"memories"}, Short: lang.T("See and change what Keel remembers")},
		k.listMemories(), k.addMemory(), k.showMemory(), k.editMemory(), k.keepMemories(), k.removeMemories(), k.exportMemories(), k.importMemories())
}

func (k *keel) listMemories() *cobra.Command {
	var (
		f      memory.Selection
		asJSON bool
	)
	cmd := &cobra.Command{
		Use: "list [WORD...]", Short: lang.T("List the memories, or those that match some words"), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			f.Words = strings.Join(words, " ")
			page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[memory.Memory], error) {
				return k.connect(cmd).Memories(cmd.Context(), f, cursor, limit)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, lang.T("No memory was found."), func(m memory.Memory) []string {
				return []string{m.ID, word.Of(m.Kind), view.Page{}.Line(m.Summary())}
			})
		},
	}
	cmd.Flags().StringVar((*string)(&f.State), "state", string(memory.Kept), lang.T("those in this `STATE`: kept, candidate, superseded or expired"))
	kindAndScopeFlags(cmd, &f.Kind, &f.Scope)
	cmd.Flags().BoolVar(&f.Pinned, "pinned", false, lang.T("only the pinned ones"))
	jsonFlag(cmd, &asJSON)
	return cmd
}

func kindAndScopeFlags(cmd *cobra.Command, kind *memory.Kind, scope *memory.Scope) {
	cmd.Flags().StringVar((*string)(kind), "kind", "", lang.T("the `KIND`: preference, fact, event or workflow"))
	cmd.Flags().StringVar((*string)(scope), "scope", "", lang.T("the `SCOPE`: owner, project:ID or agent:NAME"))
}

func contentFlags(cmd *cobra.Command, c *memory.Content) (until *string) {
	kindAndScopeFlags(cmd, &c.Kind, &c.Scope)
	cmd.Flags().BoolVar(&c.Pinned, "pin", false, lang.T("give it to every turn"))
	return cmd.Flags().String("until", "", lang.T("the last `DAY` on which it holds"))
}

func (k *keel) addMemory() *cobra.Command {
	var c memory.Content
	cmd := &cobra.Command{Use: "add TEXT", Short: lang.T("Save a memory, and print its id"), Args: takes(1, math.MaxInt), ValidArgsFunction: cobra.NoFileCompletions}
	until := contentFlags(cmd, &c)
	cmd.Flags().StringVar(&c.Replaces, "replaces", "", lang.T("the `ID` of a memory that it supersedes"))
	cmd.RunE = func(cmd *cobra.Command, words []string) (err error) {
		c.Text = strings.Join(words, " ")
		if c.ExpiresAt, err = memory.Until(*until); err != nil {
			return err
		}
		m, err := k.connect(cmd).Remember(cmd.Context(), c)
		if err == nil {
			_, err = fmt.Println(m.ID)
		}
		return err
	}
	return cmd
}

func (k *keel) showMemory() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "show ID", Short: lang.T("Show a memory, and where it came from"), Args: takesID(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := k.connect(cmd).Memory(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(m)
			}
			source := lang.T("Saved by %s on %s.", word.Of(m.Source.Author), m.CreatedAt.Local().Format(time.DateTime))
			if m.Source.Gone {
				source += " " + lang.T("Its conversation or turn has been deleted.")
			} else if m.Source.SessionID != "" {
				source += " " + lang.T("It came from “%s”: keel chat --session %s", m.Source.Title, m.Source.SessionID)
			}
			_, err = fmt.Println(view.Clean(fmt.Sprintf("%s\n%s  %s  %s\n%s", m.Summary(), m.ID, word.Of(m.Kind), word.Of(m.State), source)))
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (k *keel) editMemory() *cobra.Command {
	var c memory.Content
	cmd := &cobra.Command{Use: "edit ID [TEXT]", Short: lang.T("Change a memory's text, or what the flags name"), Args: takesID(1, 2)}
	until := contentFlags(cmd, &c)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a := memory.Amendment{Kind: ifGiven(cmd, "kind", &c.Kind), Scope: ifGiven(cmd, "scope", &c.Scope), Pinned: ifGiven(cmd, "pin", &c.Pinned), ExpiresAt: ifGiven(cmd, "until", until)}
		if len(args) > 1 {
			a.Text = &args[1]
		}
		if a == (memory.Amendment{}) {
			return fault.Invalid.Mark(lang.Errorf("Nothing is to change; give a text or a flag."))
		}
		_, err := k.connect(cmd).AmendMemory(cmd.Context(), args[0], a)
		return err
	}
	return cmd
}

func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

func (k *keel) keepMemories() *cobra.Command {
	return &cobra.Command{
		Use: "keep ID...", Short: lang.T("Put candidates to use, or memories that are superseded or expired"), Args: takesID(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, ids []string) (err error) {
			for _, id := range ids {
				_, failure := k.connect(cmd).AmendMemory(cmd.Context(), id, memory.Amendment{Keep: true})
				err = cmp.Or(err, failure)
			}
			return err
		},
	}
}

func (k *keel) removeMemories() *cobra.Command {
	cmd := &cobra.Command{Use: "remove ID...", Aliases: []string{"drop", "forget"}, Short: lang.T("Delete memories for good"), Args: takesID(1, math.MaxInt)}
	source := cmd.Flags().Bool("source", false, lang.T("also delete the turn that each came from"))
	cmd.RunE = func(cmd *cobra.Command, ids []string) (err error) {
		for _, id := range ids {
			err = cmp.Or(err, k.connect(cmd).Forget(cmd.Context(), id, *source))
		}
		return err
	}
	return cmd
}

func (k *keel) exportMemories() *cobra.Command {
	return &cobra.Command{
		Use: "export", Short: lang.T("Print the memories as Markdown"), Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return k.connect(cmd).ExportMemories(cmd.Context(), os.Stdout)
		},
	}
}

func (k *keel) importMemories() *cobra.Command {
	return &cobra.Command{
		Use: "import FILE", Short: lang.T("Make a memory of each list item and paragraph of a Markdown file"), Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return fault.Invalid.Mark(err)
			}
			defer file.Close()
			text, err := io.ReadAll(io.LimitReader(file, endpoint.MaxBody+1)) // The server names the limit.
			if err != nil {
				return fault.Invalid.Mark(err)
			}
			intake, err := k.connect(cmd).ImportMemories(cmd.Context(), text)
			if err != nil {
				return err
			}
			if _, err = fmt.Println(lang.T("Added: %d. Here already: %d.", intake.Added, intake.Merged)); len(intake.Problems) > 0 {
				fmt.Fprintln(os.Stderr, view.Clean(strings.Join(intake.Problems, "\n")))
				return errReported
			}
			return err
		},
	}
}
