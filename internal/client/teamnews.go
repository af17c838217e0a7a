package client

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/tmaxmax/go-sse"

	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/live"
	"keel/internal/team"
)

// TeamNews is what somebody who talks to a leader must learn from outside its session: one of these.
type TeamNews struct {
	// Worker names the one whose Wait it is.
	Worker string
	Wait   *journal.Wait
	// Successor is the session that has taken the leader's place.
	Successor string
}

// FollowTeam yields the news of a leader's team, each once, until ctx ends. Like an idle
// [Client.Follow] it waits for an owner. It ends at any other failure, of which that tells.
func (c *Client) FollowTeam(ctx context.Context, leader journal.Session) iter.Seq[TeamNews] {
	return func(yield func(TeamNews) bool) {
		f := teamFollower{Client: c, leader: leader, tell: yield, told: map[string]bool{}}
		for ctx := context.WithValue(ctx, visiting{}, true); ctx.Err() == nil; lanes.Sleep(ctx, reconnectPause) {
			if err := f.stream(ctx); err != nil && !errors.Is(err, errNoOwner) {
				return
			}
		}
	}
}

var errUnwanted = errors.New("no more is wanted")

type teamFollower struct {
	*Client
	leader journal.Session
	tell   func(TeamNews) bool
	told   map[string]bool
	// version is that of the teams when they were last read. leading says that the session led then.
	version int64
	leading bool
}

func (f *teamFollower) stream(ctx context.Context) error {
	response, err := f.do(ctx, get("/api/events"))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for event, broken := range sse.Read(response.Body, nil) {
		var frame live.Frame
		if broken == nil && json.Unmarshal([]byte(event.Data), &frame) == nil && frame.Versions != nil && frame.Versions.Teams != f.version {
			if err := f.look(ctx); err != nil {
				return err
			}
			f.version = frame.Versions.Teams
		}
	}
	return nil
}

// look lets a leader that was replaced earlier be read in peace.
func (f *teamFollower) look(ctx context.Context) error {
	now, err := f.Team(ctx, f.leader.ProjectID)
	if err != nil {
		return err
	}
	if now.Leader.SessionID != f.leader.ID {
		if f.leading {
			f.tell(TeamNews{Successor: now.Leader.SessionID})
		}
		return errUnwanted
	}
	f.leading = true
	for _, w := range slices.DeleteFunc(now.Workers, func(w team.Teammate) bool { return w.Light != team.NeedsYou }) {
		open, err := f.Approvals(ctx, w.SessionID, "", 1)
		if err != nil {
			return err
		}
		if len(open.Items) > 0 && !f.told[open.Items[0].ID] {
			if f.told[open.Items[0].ID] = true; !f.tell(TeamNews{Worker: w.Name, Wait: &open.Items[0].Wait}) {
				return errUnwanted
			}
		}
	}
	return nil
}
