-- +goose Up
ALTER TABLE sessions ADD COLUMN agent TEXT NOT NULL DEFAULT 'keel';

-- This changes with the events, and outlasts their sessions. A day is the
-- owner's, as YYYY-MM-DD, and a cost is in US dollars.
CREATE TABLE usage (
    day         TEXT NOT NULL,
    model       TEXT NOT NULL,
    agent       TEXT NOT NULL,
    channel     TEXT NOT NULL,
    requests    INTEGER NOT NULL,
    input       INTEGER NOT NULL,
    cache_read  INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    output      INTEGER NOT NULL,
    cost        REAL NOT NULL,
    PRIMARY KEY (day, model, agent, channel)
) STRICT, WITHOUT ROWID;
