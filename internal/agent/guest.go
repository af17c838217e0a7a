package agent

import (
	"slices"

	"keel/internal/journal"
	"keel/internal/prompt"
)

// A guest is anybody in a chat but its owner alone: another person, or a group.

const (
	inChat    = "The user writes from a chat app, so keep replies short. They get only the files that you present."
	withGuest = "You are talking to guests, and not to your owner alone. Tell them nothing private about your owner."
)

// guestTools returns all that a guest's session may call, as the settings now stand.
func (r *Roster) guestTools(session journal.Created) []string {
	return append([]string{"ask_user"}, r.Config.Config().Channels[session.Channel].GuestTools...)
}

// informs reports whether an ability may add to what a session's model is told.
func (r *Roster) informs(session journal.Created, ability Ability) bool {
	return !session.Guest || ability.ForGuestsWith != "" && slices.Contains(r.guestTools(session), ability.ForGuestsWith)
}

// forAudience leaves out what a session's people may not know, and says who they are.
func (r *Roster) forAudience(session journal.Created, sections []prompt.Section) []prompt.Section {
	if session.Channel == "" || session.Depth > 0 && !session.Guest { // A subagent writes to its parent.
		return sections
	}
	if !session.Guest {
		return withSection(sections, "channel", "", inChat)
	}
	toolless := len(r.guestTools(session)) == 1
	sections = slices.DeleteFunc(sections, func(s prompt.Section) bool {
		return s.Name == "user" || s.Name == "agent's user" || s.Name == "place" && toolless
	})
	return withSection(sections, "channel", "", inChat+" "+withGuest)
}
