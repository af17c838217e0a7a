package card

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

const (
	maxTitle = 200
	maxSpec  = 20_000
	maxLinks = 50
	maxURL   = 2000
)

// NewCard asks for a card at the end of the active column.
type NewCard struct {
	Title string `json:"title" doc:"One line of at most 200 characters."`
	Spec  string `json:"spec,omitempty" doc:"Markdown, of at most 20,000 characters."`
}

// A CardEdit changes what it names.
//
//nolint:revive // The names of schemas are unique across packages.
type CardEdit struct {
	Revision int     `json:"revision" doc:"The one that was read. If the card has another by now, the answer is 409 and nothing changes."`
	Title    *string `json:"title,omitempty"`
	Spec     *string `json:"spec,omitempty"`
	Status   Status  `json:"status,omitempty" enum:"active,done,archived"`
}

// A CardMove puts a card in a place on the board.
//
//nolint:revive // Likewise.
type CardMove struct {
	Status Status `json:"status,omitempty" enum:"active,done,archived" doc:"Absent keeps its column. Done and archived free its workers."`
	Before int    `json:"before,omitempty" doc:"The card of that column in front of which it goes. Absent is the end."`
}

// A CardLink leads to a page about a card, such as a pull request.
//
//nolint:revive // Likewise.
type CardLink struct {
	URL   string `json:"url" doc:"http or https."`
	Title string `json:"title,omitempty" maxLength:"200"`
}

// Create adds a card. A key that has made one before gives that one; the empty key never has.
func (b Board) Create(project, key string, wanted NewCard) (c Card, err error) {
	c = Card{Title: wanted.Title, Spec: wanted.Spec}
	if err := c.tidy(); err != nil {
		return c, err
	}
	defer b.Changed()
	err = b.DB.Write(func(tx *store.Tx) (err error) {
		var number int
		if !tx.Find([]any{&number}, `SELECT number FROM cards WHERE made_by = $1`, key) {
			tx.Get(&number, `UPDATE owner SET cards = cards + 1 RETURNING cards`)
			tx.Exec(`INSERT INTO cards (number, project_id, title, spec, status, position, made_by, created_at, changed_at)
				VALUES ($1, $2, $3, $4, 'active', $5, NULLIF($6, ''), $7, $7)`, number, project, c.Title, c.Spec, end(tx, project, Active), key, time.Now().UnixMicro())
		}
		c, err = In(tx, number)
		return err
	})
	return c, err
}

func end(tx *store.Tx, project string, status Status) (position int) {
	tx.Get(&position, `SELECT COALESCE(max(position), 0) + 1 FROM cards WHERE project_id = $1 AND status = $2`, project, string(status))
	return position
}

// tidy makes a card's texts the same however they were typed, and reports why they cannot be kept.
func (c *Card) tidy() error {
	c.Title, c.Spec = snip.OneLine(c.Title), strings.TrimSpace(snip.Newlines(c.Spec))
	switch {
	case c.Title == "" || utf8.RuneCountInString(c.Title) > maxTitle:
		return fault.Invalid.Mark(lang.Errorf("A card needs a title, of at most %d characters.", maxTitle))
	case utf8.RuneCountInString(c.Spec) > maxSpec:
		return fault.Invalid.Mark(lang.Errorf("A card's spec has at most %d characters. Put the rest in a file, and name that.", maxSpec))
	}
	return nil
}

// change applies a function to a card as it is now, and keeps the result unless that fails.
func (b Board) change(number int, apply func(*store.Tx, *Card) error) (c Card, err error) {
	defer b.Changed()
	err = b.DB.Write(func(tx *store.Tx) error {
		old, err := In(tx, number)
		if c = old; err != nil {
			return err
		}
		if err := cmp.Or(apply(tx, &c), c.tidy()); err != nil {
			return err
		}
		if c.Title != old.Title || c.Spec != old.Spec || c.Status != old.Status {
			c.Revision++
		}
		if c.Status != Active {
			b.Closed(tx, number)
		}
		c.ChangedAt = time.Now()
		links, err := json.Marshal(c.Links)
		tx.Exec(`UPDATE cards SET title = $2, spec = $3, status = $4, position = $5, pinned = $6, links = $7, revision = $8, edited_by = $9, changed_at = $10 WHERE number = $1`,
			number, c.Title, c.Spec, string(c.Status), c.position, c.Pinned, string(links), c.Revision, c.editedBy, c.ChangedAt.UnixMicro())
		return err
	})
	return c, err
}

// Edit changes a card that is still as it was read. The key that edited it last changes nothing more.
func (b Board) Edit(number int, key string, edit CardEdit) (Card, error) {
	return b.change(number, func(tx *store.Tx, c *Card) error {
		switch {
		case key != "" && key == c.editedBy:
			return nil
		case edit.Revision != c.Revision:
			return fault.Conflict.Mark(lang.Errorf("Card #%d has been changed since you read it: its revision is %d, and not %d. Nothing was saved; read it again.", number, c.Revision, edit.Revision))
		case edit.Status != "" && edit.Status != c.Status:
			c.Status, c.position = edit.Status, end(tx, c.ProjectID, edit.Status)
		}
		c.Title, c.Spec, c.editedBy = *cmp.Or(edit.Title, &c.Title), *cmp.Or(edit.Spec, &c.Spec), cmp.Or(key, c.editedBy)
		return nil
	})
}

// Move puts a card in a column, in front of another or at the end.
func (b Board) Move(number int, to CardMove) (Card, error) {
	return b.change(number, func(tx *store.Tx, c *Card) error {
		if c.Status = cmp.Or(to.Status, c.Status); to.Before == 0 {
			c.position = end(tx, c.ProjectID, c.Status)
			return nil
		}
		next, err := In(tx, to.Before)
		if err != nil || next.ProjectID != c.ProjectID || next.Status != c.Status {
			return fault.Conflict.Mark(lang.Errorf("Card #%d is not in that column, so #%d was not moved.", to.Before, number))
		}
		c.position = next.position
		tx.Exec(`UPDATE cards SET position = position + 1 WHERE project_id = $1 AND status = $2 AND position >= $3`, c.ProjectID, string(c.Status), c.position)
		return nil
	})
}

// Pin keeps a card at the top of its column, or lets it go.
func (b Board) Pin(number int, pinned bool) (Card, error) {
	return b.change(number, func(_ *store.Tx, c *Card) error {
		c.Pinned = pinned
		return nil
	})
}

// Link adds a link, unless the card has that address.
func (b Board) Link(number int, link CardLink) (Card, error) {
	link = CardLink{strings.TrimSpace(link.URL), snip.OneLine(link.Title)}
	u, err := url.Parse(link.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || len(link.URL) > maxURL || strings.ContainsFunc(link.URL, unicode.IsSpace) {
		return Card{}, fault.Invalid.Mark(lang.Errorf("%.100q is not a link; write an address that starts with http:// or https://.", link.URL))
	}
	return b.change(number, func(_ *store.Tx, c *Card) error {
		switch {
		case slices.ContainsFunc(c.Links, leadsTo(link.URL)):
		case len(c.Links) >= maxLinks:
			return fault.Conflict.Mark(lang.Errorf("A card has at most %d links; remove one first.", maxLinks))
		default:
			c.Links = append(c.Links, link)
		}
		return nil
	})
}

// Unlink removes the link to an address, if there is one.
func (b Board) Unlink(number int, address string) (Card, error) {
	return b.change(number, func(_ *store.Tx, c *Card) error {
		c.Links = slices.DeleteFunc(c.Links, leadsTo(address))
		return nil
	})
}

func leadsTo(address string) func(CardLink) bool {
	return func(link CardLink) bool { return link.URL == address }
}

// Delete removes a card for good. Its number stays used.
func (b Board) Delete(number int) error {
	defer b.Changed()
	return b.DB.Write(func(tx *store.Tx) error {
		if tx.Count(`DELETE FROM cards WHERE number = $1`, number) == 0 {
			return Missing(number)
		}
		b.Closed(tx, number)
		tx.Erasing()
		return nil
	})
}
