-- +goose Up
-- The body is the record. The columns after it follow from it, and change with it.
CREATE TABLE plans (
    id         TEXT PRIMARY KEY,
    body       TEXT NOT NULL,
    session_id TEXT NOT NULL, -- The conversation that drafted it.
    version    INTEGER NOT NULL,
    status     TEXT NOT NULL,
    working    TEXT NOT NULL, -- The session in which it has a run, if any.
    due        INTEGER NOT NULL, -- Whether the runner has anything to do for it.
    changed_at INTEGER NOT NULL
) STRICT;
CREATE INDEX plans_due ON plans (changed_at) WHERE due;

-- These are never changed.
CREATE TABLE plan_versions (
    plan_id TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (plan_id, number)
) STRICT;

-- The sessions that are read-only for the sake of a draft, and the mode that each will go back to.
CREATE TABLE planning (
    session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    mode       TEXT NOT NULL
) STRICT, WITHOUT ROWID;
