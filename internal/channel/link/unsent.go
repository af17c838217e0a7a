package link

import "keel/internal/channel"

// Unsent is for the failure of a step that comes before a send, such as an
// upload. Whatever became of that step, no message can have arrived.
func Unsent(err error) error {
	if channel.CauseOf(err) == channel.Unknown {
		return channel.Passing.Mark(err)
	}
	return err
}
