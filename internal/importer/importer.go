// Package importer stores conversations that took place elsewhere as sessions like any
// other, which can be searched and continued. It asks no model anything.
package importer

import (
	"cmp"
	"context"
	"strings"
	"time"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/snip"
)

const (
	// maxReplies is how many messages of the assistant's one turn takes, since its answer is all of them joined.
	maxReplies = 100
	// clockSkew is how far another machine's clock may be ahead.
	clockSkew = 24 * time.Hour
)

// The roles.
const (
	user      = "user"
	assistant = "assistant"
)

// An Importer brings conversations in.
type Importer struct {
	Engine *engine.Engine
	// Place decides where a session works, from a project's id or a directory.
	Place func(ctx context.Context, project, dir string) (journal.Created, error)
	// Dir is where an archive lies while it is read.
	Dir string
}

// A Filing says where imported conversations go.
type Filing struct {
	Agent     string            `json:"agent,omitempty" query:"agent" maxLength:"64"`
	ProjectID string            `json:"project_id,omitempty" query:"project_id"`
	Retention journal.Retention `json:"retention,omitempty" query:"retention" enum:"standard,no_memory,not_searchable,turn_only"`
}

// A PastConversation is one that took place elsewhere.
type PastConversation struct {
	Title    string        `json:"title,omitempty" doc:"It is made one line of at most 200 characters."`
	Messages []PastMessage `json:"messages" nullable:"false" doc:"In order, and at most 20,000."`
	Key      string        `json:"key,omitempty" maxLength:"200" doc:"Makes a retry safe: the same key gives the same session."`
	Archived bool          `json:"archived,omitempty"`
	Filing
}

// A PastMessage is one message of a [PastConversation].
type PastMessage struct {
	Role string    `json:"role" enum:"user,assistant"`
	Text string    `json:"text"`
	At   time.Time `json:"at,omitzero" required:"false" doc:"The default is the time of the message before, or else of the first that has one, or else now."`
}

// Import stores a conversation whole or not at all, and returns its session's id.
func (im Importer) Import(ctx context.Context, c PastConversation) (string, error) {
	now := time.Now()
	if err := c.check(now); err != nil {
		return "", err
	}
	place, err := im.place(ctx, c.Filing)
	if err != nil {
		return "", err
	}
	place.Key = c.sessionKey()
	return im.Engine.Create(ctx, engine.Spec{Created: place, Settings: c.settings(), Past: c.turns(now)})
}

func (im Importer) place(ctx context.Context, to Filing) (journal.Created, error) {
	place, err := im.Place(ctx, to.ProjectID, "")
	place.Agent = cmp.Or(to.Agent, permission.DefaultAgent)
	return place, cmp.Or(err, im.Engine.Agents.Check(place.Agent))
}

// sessionKey cannot be mistaken for that of a session which was made another way.
func (c PastConversation) sessionKey() string {
	if c.Key == "" {
		return ""
	}
	return engine.Imported + ":" + c.Key
}

func (c PastConversation) check(now time.Time) error {
	switch {
	case len(c.Messages) == 0:
		return fault.Invalid.Mark(lang.Errorf("The conversation has no messages."))
	case len(c.Messages) > engine.MaxPast:
		return fault.TooLarge.Mark(lang.Errorf("The conversation is over the limit of %d messages. Import it in parts.", engine.MaxPast))
	}
	for i, m := range c.Messages {
		switch {
		case strings.TrimSpace(m.Text) == "":
			return fault.Invalid.Mark(lang.Errorf("Message %d is empty. Leave it out.", i+1))
		case len(m.Text) > engine.MaxText:
			return fault.TooLarge.Mark(lang.Errorf("Message %d is over the limit of %d MB. Split it.", i+1, engine.MaxText>>20))
		case !m.At.IsZero() && !plausible(m.At, now):
			return fault.Invalid.Mark(lang.Errorf("Message %d is dated %s. Give a time between 1970 and now, or none.", i+1, m.At.Format(time.DateOnly)))
		}
	}
	return nil
}

func plausible(at, now time.Time) bool { return at.Unix() >= 0 && at.Before(now.Add(clockSkew)) }

func (c PastConversation) settings() (settings journal.Changed) {
	if title := asTitle(c.Title); title != "" {
		settings.Title = &title
	}
	if c.Archived {
		settings.Archived = &c.Archived
	}
	if c.Retention != "" {
		settings.Retention = &c.Retention
	}
	return settings
}

// turns gives each message of the user's a turn, with the assistant's that follow it.
func (c PastConversation) turns(now time.Time) (turns []engine.Exchange) {
	var at time.Time
	for _, m := range c.Messages {
		at = cmp.Or(at, m.At)
	}
	for _, m := range c.Messages {
		if at = cmp.Or(m.At, at, now); at.After(now) {
			at = now
		}
		if m.Role == user || len(turns) == 0 || len(turns[len(turns)-1].Replies) == maxReplies {
			turns = append(turns, engine.Exchange{Input: journal.Input{Source: engine.Imported}, At: at})
		}
		if turn := &turns[len(turns)-1]; m.Role == user {
			turn.Input.Text = m.Text
		} else {
			turn.Replies = append(turn.Replies, engine.Said{Text: m.Text, At: at})
		}
	}
	return turns
}

func asTitle(text string) string { return snip.Characters(snip.OneLine(text), engine.MaxTitle) }
