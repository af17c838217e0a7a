package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/channel"
	"keel/internal/client"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/snip"
)

func (k *keel) channel() *cobra.Command {
	return group(&cobra.Command{Use: "channel", Short: lang.T("Talk to Keel from chat platforms")},
		listing(k, "list", lang.T("List the accounts, and how each stands"), lang.T("There are no accounts; `keel channel add` makes one."),
			(*client.Client).Channels, accountRow),
		k.addChannel(),
		k.onID("remove NAME", lang.T("Disconnect an account and forget it; its sessions stay"), removeChannel),
		k.onID("login NAME", lang.T("Log an account in by QR code"), func(ctx context.Context, c *client.Client, name string) error {
			return loginChannel(newInterview(ctx), c, name)
		}),
		k.pair(),
		listing(k, "deliveries", lang.T("List the messages that have not surely arrived"), lang.T("Everything has been delivered."),
			(*client.Client).Deliveries, func(d channel.Delivery) []string {
				return []string{d.ID, d.Account, word.Of(d.State), fmt.Sprintf("%.40s", snip.OneLine(d.Text)), snip.OneLine(d.Error)}
			}),
		k.onID("retry ID", lang.T("Try a delivery again"), func(ctx context.Context, c *client.Client, id string) error { return c.RetryDelivery(ctx, id) }),
	)
}

func accountRow(a channel.Account) []string {
	var notes []string
	if a.Pending+a.Undelivered > 0 {
		notes = append(notes, lang.T("%d pending, %d undelivered.", a.Pending, a.Undelivered))
	}
	if a.State == channel.Stopped {
		notes = append(notes, lang.T("It connects while `keel serve` runs."))
	} else if a.State != channel.Online {
		notes = append(notes, snip.OneLine(a.Error))
	}
	return []string{a.ID, a.Type, a.Agent, word.Of(a.State), a.Bot, strings.Join(notes, " ")}
}

func (k *keel) pair() *cobra.Command {
	var guest bool
	cmd := listing(k, "pair [CODE]", lang.T("Let in whoever has a code, or list those who ask"), lang.T("Nobody asks to be let in. Write to the bot, and it answers with a code."),
		(*client.Client).Pairings, func(p channel.Pairing) []string {
			kind := lang.T("person")
			if p.Group {
				kind = lang.T("group")
			}
			return []string{p.Code, p.Account, kind, snip.OneLine(p.ID), snip.OneLine(p.Name)}
		})
	list := cmd.RunE
	cmd.Args = takes(0, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) == 0 || args[0] == "" {
			return list(cmd, args)
		}
		var admission channel.Admission
		if guest {
			admission.As = "guest"
		}
		switch admission, err = k.connect(cmd).Pair(cmd.Context(), args[0], admission); {
		case err != nil:
		case cmd.Flags().Changed("json"):
			err = printJSON(admission)
		case admission.As == "owner":
			fmt.Println(lang.T("Paired as the owner."))
		default:
			fmt.Println(lang.T("Paired as a guest."))
		}
		return err
	}
	cmd.Flags().BoolVar(&guest, "guest", false, lang.T("as a guest, even if the account has no owner yet"))
	return cmd
}
