package client

import (
	"context"
	"net/url"

	"keel/internal/command"
	"keel/internal/skill"
	"keel/internal/store"
)

func at(where command.Where, query url.Values) string {
	query.Set("session_id", where.Session)
	query.Set("dir", where.Dir)
	query.Set("agent", where.Agent)
	return query.Encode()
}

// Commands lists the conversation's slash commands, with those of its skills.
func (c Conversation) Commands(ctx context.Context) (all []command.Command, err error) {
	where := command.Where{Session: c.ID, Dir: c.New.Dir, Agent: c.New.Agent}
	for cursor := ""; ; {
		some, err := call[store.Page[command.Command]](ctx, c.Client, get("/api/commands?"+at(where, page(cursor, 200))))
		if all, cursor = append(all, some.Items...), some.Next; cursor == "" {
			return all, err
		}
	}
}

// Skills lists the skills that a session finds.
func (c *Client) Skills(ctx context.Context, where command.Where, cursor string, limit int) (store.Page[skill.Skill], error) {
	return call[store.Page[skill.Skill]](ctx, c, get("/api/skills?"+at(where, page(cursor, limit))))
}

// Skill returns the skill that a name means in a session.
func (c *Client) Skill(ctx context.Context, where command.Where, name string) (skill.Document, error) {
	return call[skill.Document](ctx, c, get("/api/skills/"+url.PathEscape(name)+"?"+at(where, url.Values{})))
}

// RemoveSkill removes a skill from one level.
func (c *Client) RemoveSkill(ctx context.Context, name string, from skill.Destination) error {
	query := url.Values{"agent": {from.Agent}, "project_dir": {from.Project}}
	return c.act(ctx, remove("/api/skills/"+url.PathEscape(name)+"?"+query.Encode()))
}

// InspectSkills fetches a source, and says what it holds.
func (c *Client) InspectSkills(ctx context.Context, source skill.Source) (skill.Inspection, error) {
	return call[skill.Inspection](ctx, c, post("/api/skill-inspections", source))
}

// InstallSkills installs what was inspected.
func (c *Client) InstallSkills(ctx context.Context, inspection string, names []string) (skill.Installed, error) {
	return call[skill.Installed](ctx, c, post("/api/skill-inspections/"+inspection+"/install", skill.Confirmation{Names: names}).onlyOnce())
}

// DiscardInspection lets go of what was inspected.
func (c *Client) DiscardInspection(ctx context.Context, id string) error {
	return c.act(ctx, remove("/api/skill-inspections/"+id))
}

func draftPath(name string) string { return "/api/skill-drafts/" + url.PathEscape(name) }

// SkillDrafts lists the drafts.
func (c *Client) SkillDrafts(ctx context.Context, cursor string, limit int) (store.Page[skill.Skill], error) {
	return list[skill.Skill](ctx, c, "/api/skill-drafts", page(cursor, limit))
}

// SkillDraft returns a draft.
func (c *Client) SkillDraft(ctx context.Context, name string) (skill.Document, error) {
	return call[skill.Document](ctx, c, get(draftPath(name)))
}

// AcceptDraft makes a draft a skill.
func (c *Client) AcceptDraft(ctx context.Context, name string, acceptance skill.Acceptance) (skill.Skill, error) {
	return call[skill.Skill](ctx, c, post(draftPath(name)+"/accept", acceptance).onlyOnce())
}

// DropDraft deletes a draft.
func (c *Client) DropDraft(ctx context.Context, name string) error {
	return c.act(ctx, remove(draftPath(name)))
}
