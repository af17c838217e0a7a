package channel

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

const (
	pairingLife = time.Hour
	// mostPairings is how many may wait for one account. Any more strangers get no answer.
	mostPairings = 20
)

// A Pairing is a person or a group that has asked to be let in.
type Pairing struct {
	Code    string    `json:"code"`
	Account string    `json:"account"`
	ID      string    `json:"id" doc:"The person's or the group's, on the platform."`
	Group   bool      `json:"group"`
	Name    string    `json:"name" doc:"What the sender calls themselves, which proves nothing. The code does."`
	At      time.Time `json:"at"`

	chat string
}

const selectPairings = `SELECT code, account, id, is_group, name, at, chat FROM pairings WHERE NOT refused AND at > $1 `

func scanPairing(row store.Row) (p Pairing, err error) {
	var at int64
	err = row.Scan(&p.Code, &p.Account, &p.ID, &p.Group, &p.Name, &at, &p.chat)
	p.At = time.UnixMicro(at)
	return p, err
}

func pairingsSince() int64 { return time.Now().Add(-pairingLife).UnixMicro() }

// offerPairing gives a stranger a code, once in its life. A group is told nothing: its code is for the owner to find.
func (v *visit) offerPairing() error {
	id, code := v.Sender, rand.Text()[:6]
	if v.chat.Group {
		id = v.chat.ID
	}
	var made int64
	err := v.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`DELETE FROM pairings WHERE at <= $1`, pairingsSince())
		made = tx.Count(`INSERT INTO pairings (code, account, id, is_group, name, chat, at) SELECT $1, $2, $3, $4, $5, $6, $7
			WHERE (SELECT count(*) FROM pairings WHERE account = $2 AND NOT refused) < $8 ON CONFLICT DO NOTHING`,
			code, v.name, id, v.chat.Group, fmt.Sprintf("%.60s", v.SenderName), v.chat.key, time.Now().UnixMicro(), mostPairings)
		if made == 1 && !v.chat.Group {
			owe(tx, v.chat.key, "", letter{Plain: true, Slight: true, Text: lang.T("I do not know you yet. Your pairing code is %[1]s. My owner can let you in with \"keel channel pair %[1]s\", or in the web app under Settings, Channels.", code)})
		}
		return nil
	})
	if made == 1 {
		slog.Info("somebody asks to be paired; `keel channel pair` lists them", "account", v.name)
	}
	return err
}

func (h *Hub) pairing(ctx context.Context, code string) (Pairing, error) {
	p, found, err := store.One(ctx, h.DB, scanPairing, selectPairings+`AND code = $2`, pairingsSince(), strings.ToUpper(code))
	if _, exists := h.Config.Config().Channels[p.Account]; err == nil && (!found || !exists) {
		err = fault.NotFound.Mark(lang.Errorf("There is no pairing code %.20q. A code lasts an hour; a new message to the bot then gets another.", code))
	}
	return p, err
}

// An Admission lets somebody in.
type Admission struct {
	As string `json:"as,omitempty" enum:"owner,guest" doc:"The default is the owner for a person if the account has none, and else a guest."`
}

// admit puts whoever has a code into the config, which is the only record of who is let in.
func (h *Hub) admit(ctx context.Context, code string, admission Admission) (Admission, error) {
	p, err := h.pairing(ctx, code)
	if err != nil {
		return admission, err
	}
	if p.Group && admission.As == "owner" {
		return admission, fault.Invalid.Mark(lang.Errorf("A group cannot be the owner."))
	}
	err = h.Config.Update(func(c *config.Config) {
		account := c.Channels[p.Account]
		if account.Owner == "" && !p.Group {
			admission.As = cmp.Or(admission.As, "owner")
		}
		switch admission.As = cmp.Or(admission.As, "guest"); {
		case p.Group:
			account.Groups = slices.Concat(account.Groups, []string{p.ID})
		case admission.As == "owner":
			account.Owner = p.ID
		default:
			account.Allow = slices.Concat(account.Allow, []string{p.ID})
		}
		c.Channels[p.Account] = account
	})
	if err != nil {
		return admission, err
	}
	defer h.Wake()
	return admission, h.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`DELETE FROM pairings WHERE code = $1`, p.Code)
		owe(tx, p.chat, "", letter{Plain: true, Slight: true, Text: lang.T("You are paired. Send your message again, and I will answer.")})
		return nil
	})
}

// refuse hides a request, and keeps its sender from making another for the rest of its hour.
func (h *Hub) refuse(ctx context.Context, code string) error {
	p, err := h.pairing(ctx, code)
	if err != nil {
		return err
	}
	return h.DB.Exec(`UPDATE pairings SET refused = TRUE WHERE code = $1`, p.Code)
}
