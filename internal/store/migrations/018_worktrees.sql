-- +goose Up
CREATE TABLE worktrees (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    origin     TEXT NOT NULL,
    repository TEXT NOT NULL,
    -- The commit that holds all of it that its origin has had.
    base       TEXT NOT NULL,
    -- The turn that asked for it.
    session_id TEXT NOT NULL,
    run        INTEGER NOT NULL,
    project_id TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (origin, name)
) STRICT, WITHOUT ROWID;
