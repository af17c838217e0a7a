package client

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/tmaxmax/go-sse"

	"keel/internal/card"
	"keel/internal/journal"
	"keel/internal/live"
	"keel/internal/store"
	"keel/internal/team"
)

func ofProject(id, rest string) string { return "/api/projects/" + url.PathEscape(id) + rest }

func cardPath(number int, rest string) string { return "/api/cards/" + strconv.Itoa(number) + rest }

// Teams lists the projects with their leaders and workers.
func (c *Client) Teams(ctx context.Context, cursor string, limit int) (store.Page[team.ProjectBranch], error) {
	return call[store.Page[team.ProjectBranch]](ctx, c, get("/api/teams?"+page(cursor, limit).Encode()))
}

// Team returns a project's.
func (c *Client) Team(ctx context.Context, project string) (team.Team, error) {
	return call[team.Team](ctx, c, get(ofProject(project, "/team")))
}

// ReplaceLeader gives a project a new one.
func (c *Client) ReplaceLeader(ctx context.Context, project string, wanted team.Succession) (team.Team, error) {
	return call[team.Team](ctx, c, post(ofProject(project, "/leader"), wanted).onlyOnce())
}

// StopWorker ends all of a worker's runs.
func (c *Client) StopWorker(ctx context.Context, project, worker string) error {
	_, err := call[any](ctx, c, post(ofProject(project, "/workers/"+url.PathEscape(worker)+"/stop"), nil))
	return err
}

// DismissWorker takes one off its team.
func (c *Client) DismissWorker(ctx context.Context, project, worker string) error {
	_, err := call[any](ctx, c, request{method: http.MethodDelete, path: ofProject(project, "/workers/"+url.PathEscape(worker))})
	return err
}

// Cards lists a project's. The empty status means all.
func (c *Client) Cards(ctx context.Context, project string, status card.Status, cursor string, limit int) (store.Page[team.ProjectCard], error) {
	query := page(cursor, limit)
	if status != "" {
		query.Set("status", string(status))
	}
	return call[store.Page[team.ProjectCard]](ctx, c, get(ofProject(project, "/cards?"+query.Encode())))
}

// AddCard puts one on a project's board.
func (c *Client) AddCard(ctx context.Context, project string, wanted card.NewCard) (team.ProjectCard, error) {
	return call[team.ProjectCard](ctx, c, post(ofProject(project, "/cards"), wanted).onlyOnce())
}

// A Card is one on a board, which each method returns as it then is.
type Card struct {
	client *Client
	number int
}

// Card returns the one with a number.
func (c *Client) Card(number int) Card { return Card{c, number} }

func (c Card) do(ctx context.Context, method, rest string, body any) (team.ProjectCard, error) {
	return call[team.ProjectCard](ctx, c.client, request{method: method, path: cardPath(c.number, rest), body: body, once: method == http.MethodPatch})
}

// Get reads it.
func (c Card) Get(ctx context.Context) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodGet, "", nil)
}

// Edit changes it, if it is still as it was read.
func (c Card) Edit(ctx context.Context, edit card.CardEdit) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPatch, "", edit)
}

// Move puts it in another place.
func (c Card) Move(ctx context.Context, to card.CardMove) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPost, "/move", to)
}

// Pin pins or unpins it.
func (c Card) Pin(ctx context.Context, pinned bool) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPut, "/pin", team.CardPin{Pinned: pinned})
}

// Link adds a link.
func (c Card) Link(ctx context.Context, link card.CardLink) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPost, "/links", link)
}

// Unlink removes one.
func (c Card) Unlink(ctx context.Context, address string) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodDelete, "/links?url="+url.QueryEscape(address), nil)
}

// Assign puts a worker in a slot.
func (c Card) Assign(ctx context.Context, slot team.CardSlot) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPost, "/slots", slot)
}

// Free takes a worker out of its slot.
func (c Card) Free(ctx context.Context, worker string) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodDelete, "/slots/"+url.PathEscape(worker), nil)
}

// Delete removes it for good.
func (c Card) Delete(ctx context.Context) error {
	_, err := c.do(ctx, http.MethodDelete, "", nil)
	return err
}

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
		for ctx := context.WithValue(ctx, visiting{}, true); ctx.Err() == nil; pause(ctx, reconnectPause) {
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
