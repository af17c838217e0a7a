package room

import (
	"context"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
)

// expand decides whom a room's message is for, and makes it the call that gives it to them.
func (h House) expand(session journal.Created, input journal.Input) (journal.Input, error) {
	if session.Post != journal.Room {
		if input.ReplyTo != nil {
			return input, fault.Invalid.Mark(lang.Errorf("Only in a room can a message reply to an answer."))
		}
		return input, nil
	}
	ctx, id := context.Background(), session.Family // A room is never a fork.
	members, err := h.membersOf(ctx, id)
	if err == nil && input.ReplyTo != nil {
		input.ReplyTo, err = h.repliedTo(ctx, id, *input.ReplyTo)
	}
	if err == nil {
		input.To, err = h.route(input, members)
	}
	if err != nil {
		return input, err
	}
	arguments, err := journal.Marshal(addressArgs{strings.Join(input.To, ", ")})
	input.Call = &model.Call{ID: toolName, Name: toolName, Arguments: string(arguments)}
	return input, err
}

// route returns those mentioned, else the one replied to, else the primary.
func (h House) route(input journal.Input, members []RoomMember) ([]string, error) {
	if to := mentioned(input.Text, members); len(to) > 0 {
		return to, nil
	}
	switch outsiders := mentioned(input.Text, h.everyAgent()); {
	case len(outsiders) > 0: // The primary might do what was meant for another.
		return nil, outside(h.member(outsiders[0]))
	case input.Compact:
		return agentsOf(members), nil
	case input.ReplyTo == nil:
		return []string{members[slices.IndexFunc(members, func(m RoomMember) bool { return m.Primary })].Agent}, nil
	case !slices.Contains(agentsOf(members), input.ReplyTo.Agent):
		return nil, outside(h.member(input.ReplyTo.Agent))
	}
	return []string{input.ReplyTo.Agent}, nil
}

func (h House) everyAgent() (all []RoomMember) {
	for _, agent := range h.Agents.Names() {
		all = append(all, h.member(agent))
	}
	return all
}

// Addresses reports whether a session is in a room, where a text calls on an agent.
func (h House) Addresses(session journal.Created, text string) bool {
	return (session.Post == journal.Room || session.Lasting()) && len(mentioned(text, h.everyAgent())) > 0
}

func outside(m RoomMember) error {
	return fault.Invalid.Mark(lang.Errorf("%s is not in this room. Add it with `/room add %s`, or mention a member.", m.Name, m.Agent))
}

// repliedTo checks that an answer exists, and names its agent if it is its turn's only one.
func (h House) repliedTo(ctx context.Context, room string, to journal.ReplyTo) (*journal.ReplyTo, error) {
	t, err := h.read(ctx, journal.RunID{Session: room, Number: to.Turn})
	if to.Agent == "" && len(t.input.To) == 1 {
		to.Agent = t.input.To[0]
	}
	if err == nil && !slices.Contains(t.input.To, to.Agent) {
		err = fault.Invalid.Mark(lang.Errorf("Turn %d has no such answer to reply to. Name a turn of this room, and an agent that answered in it.", to.Turn))
	}
	return &to, err
}
