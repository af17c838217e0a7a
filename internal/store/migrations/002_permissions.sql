-- +goose Up
ALTER TABLE sessions ADD COLUMN mode TEXT NOT NULL DEFAULT 'auto';

ALTER TABLE runs ADD COLUMN wrote INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN undone_seq INTEGER;

-- This counts the codes that waits have been given.
ALTER TABLE owner ADD COLUMN codes INTEGER NOT NULL DEFAULT 0;

-- This follows from the events, and changes with them. The outcome of an open wait is empty.
CREATE TABLE waits (
    id         TEXT PRIMARY KEY,
    code       TEXT NOT NULL,
    session_id TEXT NOT NULL,
    seq        INTEGER NOT NULL,
    asked_at   INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    outcome    TEXT NOT NULL DEFAULT ''
) STRICT, WITHOUT ROWID;
CREATE INDEX waits_by_code ON waits (code, asked_at);
CREATE INDEX waits_by_session ON waits (session_id, outcome);
CREATE INDEX waits_open ON waits (asked_at, id) WHERE outcome = '';

CREATE TABLE rules (
    id         TEXT PRIMARY KEY,
    level      TEXT NOT NULL,
    owner      TEXT NOT NULL,
    effect     TEXT NOT NULL,
    target     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (level, owner, effect, target)
) STRICT, WITHOUT ROWID;
