package channel

import (
	"cmp"
	"slices"
	"strings"

	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

// Where others can read, no command shows or reaches anything beyond the chat's own session.
var (
	guestCommands      = []string{"new", "stop", "steer", "queue", "compact"}
	ownerAmongGuests   = []string{"status", "model", "thinking", "permission", "undo"}
	commandsThatAnswer = []string{"approve", "deny", "answer"}
)

func (v *visit) obey(name, args string) error {
	switch {
	case name == "more": // Any message lets out what is held.
		return nil
	case name == "start" || name == "help" && v.guest:
		v.say(lang.T("Write to me, and I will answer. /new starts afresh, and /stop stops the work in progress."))
		return nil
	case v.guest && !slices.Contains(guestCommands, name) && (!v.owner || !slices.Contains(ownerAmongGuests, name)):
		return fault.Forbidden.Mark(lang.Errorf("That command works only in the owner's own chat."))
	case name == "steer" && args == "":
		return v.steerLatest()
	case v.begun:
		if _, stored, err := v.Engine.Journal.FindInput(v.ctx, v.chat.session, v.origin().ID); stored || err != nil {
			return err
		}
		return fault.Conflict.Mark(lang.Errorf("Keel was interrupted during /%s, and has not run it again. Check whether it took effect.", name))
	}
	if err := v.markBegun(); err != nil {
		return err
	}
	if name == "stop" {
		return v.stop()
	}
	return v.runCommand(name)
}

func (v *visit) markBegun() error {
	return v.DB.Exec(`UPDATE inbox SET state = 'begun' WHERE seq = $1`, v.rows[0])
}

func (v *visit) runCommand(name string) error {
	answers, shown := slices.Contains(commandsThatAnswer, name), false
	if answers {
		shown, _ = v.showsCard(v.chat.session) // At worst the chat is told twice.
	}
	outcome, err := v.Commands.Run(command.From(v.ctx, v.origin()), v.chat.session, v.defused(v.Text))
	switch {
	case err != nil && fault.KindOf(err) == fault.Internal && v.ctx.Err() == nil: // To try again would say only that it was interrupted.
		v.excuse(err)
		return nil
	case err != nil:
		return err
	case outcome.Session != "":
		if session, err := v.Engine.Journal.Session(v.ctx, outcome.Session); err != nil || session.Guest != v.guest {
			return cmp.Or(err, fault.Forbidden.Mark(lang.Errorf("That is a guest's session, and they would get what you wrote in it. Read it in the web app.")))
		}
		v.chat.session = outcome.Session
	case answers && !shown && outcome.Text == "": // A card shows its own outcome.
		outcome.Text = lang.T("Done.")
	}
	if outcome.Text != "" {
		v.replies = append(v.replies, letter{Text: tidy(outcome.Text), Plain: true, ReplyTo: v.replyTo(), Echoes: true})
	}
	return nil
}

// tidy closes up columns, which a chat's type would not line up anyway. What is quoted for approval stays exact.
func tidy(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if head, rest, found := strings.Cut(line, "   "); found && strings.TrimSpace(head) != "" && !strings.HasPrefix(line, "│") {
			lines[i] = head + " — " + snip.OneLine(rest)
		}
	}
	return strings.Join(lines, "\n")
}

// routed lists the open runs that are to be answered here, also in a session that the chat has since left.
func (v *visit) routed() ([]journal.RunID, error) {
	return store.All(v.ctx, v.DB, func(row store.Row) (run journal.RunID, err error) {
		err = row.Scan(&run.Session, &run.Number)
		return run, err
	}, `SELECT session_id, run FROM routes WHERE chat = $1 AND NOT only_waits ORDER BY session_id = $2, session_id, run`, v.chat.key, v.chat.session)
}

// stop ends the session's run, or with none the earliest that the chat awaits from another.
func (v *visit) stop() error {
	run, running, err := v.Engine.Current(v.ctx, v.chat.session)
	runs, unread := v.routed()
	switch {
	case err != nil || unread != nil:
		return cmp.Or(err, unread)
	case !running && len(runs) == 0:
		v.say(lang.T("Nothing is running."))
		return nil
	case !running:
		run = runs[0]
	case !slices.Contains(runs, run): // Any other's own end says so.
		v.say(lang.T("Stopped."))
	}
	return v.Engine.Stop(v.ctx, run)
}

func (v *visit) steerLatest() error {
	runs, err := v.routed()
	if err == nil && len(runs) == 0 {
		err = command.Misused("/steer TEXT")
	}
	if err == nil {
		err = v.Engine.Promote(v.ctx, runs[len(runs)-1])
	}
	if err == nil {
		v.say(steered())
	}
	return err
}

func steered() string { return lang.T("Added to the work in progress.") }

// offerControls tells somebody whose message is queued what else they can do.
func (v *visit) offerControls(current, queued journal.RunID) {
	text := lang.T("Queued behind the work in progress. /steer adds it to that work now, and /stop stops that work.")
	if waits, _ := v.Engine.Journal.Approvals(v.ctx, v.chat.session, "", 1); len(waits.Items) > 0 { // The offer is only a help.
		text += " " + lang.T("That is waiting for an answer to %s.", waits.Items[0].Code)
		if waits.Items[0].Question == nil && v.owner {
			text += " " + howToApprove(waits.Items[0].Code)
		}
	}
	v.replies = append(v.replies, letter{Text: text, Plain: true, ReplyTo: v.replyTo(), About: queued.String(), Slight: true, Buttons: []Button{
		{Label: lang.T("Steer"), Data: "steer:" + queued.String()}, {Label: lang.T("Stop"), Data: "stop:" + current.String()},
	}})
}

// control acts on a button of that offer, and shows the result in its place.
func (v *visit) control(action, runID string) error {
	run, err := journal.ParseRunID(runID)
	if err != nil || !v.concerns(run.Session) {
		return fault.Conflict.Mark(lang.Errorf("That button belongs to another session."))
	}
	result := steered()
	if action == "steer" {
		err = v.Engine.Promote(v.ctx, run)
	} else if _, ended, _ := v.Engine.Journal.Ending(v.ctx, run); ended { // Stop fails too, if this did.
		result = lang.T("That work has already ended.")
	} else {
		result, err = lang.T("Stopping the work in progress."), v.Engine.Stop(v.ctx, run)
	}
	if fault.KindOf(err) == fault.Conflict {
		result, err = err.Error(), nil
	}
	if err == nil {
		v.replies = append(v.replies, letter{Text: result, Plain: true, Replaces: v.Press.Message})
	}
	return err
}
