package channel

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
)

// A visit is the handling of one message. It may be repeated after a crash, so
// each effect either has the message's id, or is marked as begun beforehand.
type visit struct {
	*account
	chat chat
	arrival
	// owner says that the sender is. guest says that anybody else can read the chat.
	owner, guest bool

	replies []letter
	// quotable is kept of it as long as run is, which is 0 if it began none.
	quotable Quote
	run      int
}

func (v *visit) say(text string) {
	if text != "" {
		v.replies = append(v.replies, letter{Text: text, Plain: true, ReplyTo: v.replyTo()})
	}
}

// excuse says why the message came to nothing. Keel's own failure, or something that
// is missing, may tell of the owner's settings, so for guests that goes to the log.
func (v *visit) excuse(err error) {
	if kind := fault.KindOf(err); v.guest && kind == fault.Internal || !v.owner && kind == fault.NotFound {
		slog.Warn("a guest's message could not be handled", "account", v.name, "error", err)
		v.say(unexplained())
	} else {
		v.say(err.Error())
	}
}

func unexplained() string { return lang.T("That did not work. My owner can see why.") }

func (v *visit) replyTo() string {
	if v.Press != nil {
		return ""
	}
	return v.ID
}

func (v *visit) handle() (err error) {
	defer survive(&err)
	settings := v.settings()
	v.owner = v.Sender == settings.Owner
	v.guest = !v.owner || v.chat.Group
	known := v.owner || slices.Contains(settings.Allow, v.Sender) || v.chat.Group && slices.Contains(settings.Groups, v.chat.ID)
	meant := !v.chat.Group || v.Addressed
	switch {
	case v.Post != nil:
		return v.relay()
	case !known && meant && v.Press == nil:
		return v.offerPairing()
	case !known:
		return nil
	case v.Press != nil:
		return v.pressed()
	}
	if answered, err := v.answerByCode(); answered || err != nil || !meant {
		return err
	}
	if err := v.enter(); err != nil {
		return err
	}
	if name, args, is := command.Parse(v.Text); is && len(v.Media) == 0 && !v.Forwarded {
		return v.obey(name, args)
	}
	v.quotable = quotable(v.Text, v.Media)
	if answered, err := v.answerQuestion(); answered || err != nil {
		return err
	}
	if explained, err := v.explainCode(); explained || err != nil {
		return err
	}
	return v.submit()
}

// enter sees that the chat has a session, and one that is fit for who can read it.
func (v *visit) enter() error {
	if v.Follow != nil && !v.guest {
		present, err := v.Follow(v.ctx, v.chat.session)
		if err != nil {
			return err
		}
		v.chat.session = present
	}
	session, err := v.Engine.Journal.Session(v.ctx, v.chat.session)
	switch {
	case err == nil && v.fits(session):
		if session.Archived {
			err = v.Engine.Change(v.ctx, session.ID, journal.Changed{Archived: new(false)})
		}
		return err
	case err != nil && fault.KindOf(err) != fault.NotFound:
		return err
	}
	return v.begin()
}

// fits also sees that a guest, who cannot choose an agent, has the account's.
func (v *visit) fits(session journal.Session) bool {
	return !session.Trashed && session.Guest == v.guest && (!v.guest || session.Agent == cmp.Or(v.settings().Agent, permission.DefaultAgent))
}

// concerns reports whether a session is the chat's own, or one whose work it still awaits, and may be shown to it.
func (v *visit) concerns(id string) bool {
	session, err := v.Engine.Journal.Session(v.ctx, id)
	runs, _ := v.routed() // Then only its own does.
	return err == nil && (session.Guest || !v.guest) && (id == v.chat.session || slices.ContainsFunc(runs, func(run journal.RunID) bool { return run.Session == id }))
}

// begin gives the chat a new session with the account's agent.
func (v *visit) begin() (err error) {
	created := journal.Created{Purpose: journal.Conversation, Dir: v.Workspace, Agent: v.settings().Agent, Channel: v.name, Guest: v.guest}
	if created.Key = "chat:" + v.chat.key + ":" + v.ID; v.guest {
		created.Dir = filepath.Join(v.Workspace, "guests", v.chat.key)
		if err := makeGuestDir(v.Workspace, created.Dir); err != nil {
			return err
		}
	}
	if v.chat.session, err = v.Engine.Create(v.ctx, engine.Spec{Created: created}); err != nil {
		v.chat.session = ""
		return err
	}
	return v.DB.Exec(`UPDATE chats SET session_id = $2 WHERE key = $1`, v.chat.key, v.chat.session)
}

// makeGuestDir refuses a link, which the owner's agent could have left to lead a guest elsewhere.
func makeGuestDir(workspace, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err != nil || resolved != dir {
		return fault.Conflict.Mark(lang.Errorf("The folder for guests in %s is a link; remove it.", filepath.Base(workspace)))
	}
	return nil
}

// origin returns the input that the message becomes, with no content yet.
func (v *visit) origin() journal.Input {
	input := journal.Input{ID: v.chat.key + ":" + v.ID, Source: v.platform.Type, From: &journal.Origin{Chat: v.chat.key, Message: v.replyTo()}}
	if v.chat.Group {
		who := map[bool]string{true: "is", false: "is not"}[v.owner]
		input.ForModel = fmt.Sprintf("[Keel: said in a group by %.60q, who %s your owner.]", v.defused(cmp.Or(v.SenderName, v.Sender)), who)
	}
	return input
}

var keelsVoice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\[(\s*keel\s*:)`) })

// defused keeps a guest's words from passing for a note of Keel's own.
func (v *visit) defused(text string) string {
	if !v.guest {
		return text
	}
	return keelsVoice().ReplaceAllString(text, "($1")
}

func (v *visit) submit() error {
	input := v.origin()
	if _, stored, err := v.Engine.Journal.FindInput(v.ctx, v.chat.session, input.ID); stored || err != nil {
		return err
	}
	if err := v.compose(&input); err != nil {
		return err
	}
	accepted, err := v.Engine.Submit(v.ctx, v.chat.session, input)
	if err != nil {
		return err
	}
	v.run = accepted.Run.Number
	if current, busy, _ := v.Engine.Current(v.ctx, v.chat.session); busy && current.Number < accepted.Run.Number { // The offer is only a help.
		v.offerControls(current, accepted.Run)
	}
	return nil
}
