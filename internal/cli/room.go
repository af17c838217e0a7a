package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/lang"
	"keel/internal/room"
)

// anyNumber is more arguments than a room could take, so that the server says what its limit is.
const anyNumber = 100

func (k *keel) room() *cobra.Command {
	return group(&cobra.Command{Use: "room", Short: lang.T("Talk to several agents in one conversation")},
		k.newRoom(),
		listing(k, "list", lang.T("List the rooms"), lang.T("There are no rooms; `keel room new` makes one."), (*client.Client).Rooms, roomRow),
		k.showRoom(),
		k.reseat("add ROOM AGENT...", lang.T("Add agents to a room"), anyNumber, func(agents []string) room.Reseating { return room.Reseating{Add: agents} }),
		k.reseat("remove ROOM AGENT...", lang.T("Take agents out of a room"), anyNumber, func(agents []string) room.Reseating { return room.Reseating{Remove: agents} }),
		k.reseat("primary ROOM AGENT", lang.T("Choose who answers what is addressed to nobody"), 2, func(agents []string) room.Reseating { return room.Reseating{Primary: agents[0]} }))
}

func roomRow(r room.Room) []string {
	var members []string
	for _, m := range r.Members {
		members = append(members, m.Agent)
	}
	return []string{r.ID, r.ActiveAt.Local().Format(time.DateOnly), strings.Join(members, ", "), r.Title}
}

func (k *keel) newRoom() *cobra.Command {
	var wanted room.NewRoom
	cmd := &cobra.Command{
		Use:               "new AGENT...",
		Short:             lang.T("Make a room that works in this directory, and print its id; the first agent is its primary"),
		Args:              takesID(1, anyNumber),
		ValidArgsFunction: k.completeAgents,
		RunE: func(cmd *cobra.Command, agents []string) (err error) {
			if wanted.Dir, err = workingDir(); err != nil {
				return err
			}
			wanted.Members = agents
			r, err := k.connect(cmd).CreateRoom(cmd.Context(), wanted)
			if err != nil {
				return err
			}
			if fmt.Println(r.ID); isTerminal(os.Stderr) {
				printResumeHint("keel chat", r.ID)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&wanted.Title, "title", "", lang.T("give it this `TITLE`"))
	return cmd
}

func (k *keel) showRoom() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "show ROOM",
		Short:             lang.T("Show who is in a room"),
		Args:              takesID(1, 1),
		ValidArgsFunction: k.completeRoom,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := k.connect(cmd).Room(cmd.Context(), args[0])
			if err == nil && asJSON {
				return printJSON(r)
			}
			return printRoll(r, err)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (k *keel) reseat(use, short string, most int, change func(agents []string) room.Reseating) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: takesID(2, most), ValidArgsFunction: k.completeRoom,
		RunE: func(cmd *cobra.Command, args []string) error {
			return printRoll(k.connect(cmd).Reseat(cmd.Context(), args[0], change(args[1:])))
		},
	}
}

func printRoll(r room.Room, err error) error {
	if err == nil {
		_, err = fmt.Println(view.For(os.Stdout).Text(r.Roll()))
	}
	return err
}

// completeRoom completes a room, and then agents.
func (k *keel) completeRoom(cmd *cobra.Command, args []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return k.completeAgents(cmd, nil, word)
	}
	return offer(k, cmd, (*client.Client).Rooms, func(r room.Room) (string, string) { return r.ID, r.Title })
}
