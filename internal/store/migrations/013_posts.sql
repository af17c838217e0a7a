-- +goose Up
ALTER TABLE sessions ADD COLUMN post TEXT NOT NULL DEFAULT '';
-- The session whose calls a child works for.
ALTER TABLE sessions ADD COLUMN parent TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN leader TEXT NOT NULL DEFAULT '';

DROP INDEX sessions_by_activity;
CREATE INDEX sessions_by_activity ON sessions (purpose, archived, trashed_at, active_at, id, pinned, agent, post, words);
CREATE INDEX sessions_by_parent ON sessions (parent) WHERE parent <> '';
