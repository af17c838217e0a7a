-- +goose Up
ALTER TABLE sessions ADD COLUMN post TEXT NOT NULL DEFAULT '';
-- The session that a child works for, and the turns of it that the child may hold something of.
ALTER TABLE sessions ADD COLUMN parent TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN first_turn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN last_turn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE waits ADD COLUMN passed_up INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE projects ADD COLUMN leader TEXT NOT NULL DEFAULT '';

DROP INDEX sessions_by_activity;
CREATE INDEX sessions_by_activity ON sessions (purpose, archived, trashed_at, active_at, id, pinned, agent, post, project_id, dir, words);
CREATE INDEX runs_that_wrote ON runs (session_id, first_seq, undone_seq) WHERE wrote;
CREATE INDEX sessions_by_parent ON sessions (parent) WHERE parent <> '';
