-- +goose Up
-- Each copy of a message names its turn, so that it can be erased with that. A run of 0 may be of any.
ALTER TABLE inbox ADD COLUMN session_id TEXT NOT NULL DEFAULT '';
ALTER TABLE inbox ADD COLUMN run INTEGER NOT NULL DEFAULT 0;
CREATE INDEX inbox_by_session ON inbox (session_id) WHERE session_id <> '';
UPDATE inbox SET body = '{}' WHERE state = 'handled';
ALTER TABLE deliveries ADD COLUMN run INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN echoes INTEGER NOT NULL DEFAULT FALSE; -- It may repeat a memory or another session.

-- The candidates on each card that offers them for review, by their ids alone.
CREATE TABLE reviews (id TEXT PRIMARY KEY, chat TEXT NOT NULL, candidates TEXT NOT NULL, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- How far each session has been reflected on.
CREATE TABLE reflections (
    session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    seq        INTEGER NOT NULL DEFAULT 0, -- The cursor: no message up to this event is read again.
    failures   INTEGER NOT NULL DEFAULT 0, -- Those since it last moved,
    error      TEXT NOT NULL DEFAULT '',   -- and the latest.
    at         INTEGER NOT NULL            -- When it last moved or failed.
) STRICT, WITHOUT ROWID;
CREATE INDEX reflections_failing ON reflections (at) WHERE failures > 0;

-- The days, as 2006-01-02, whose digest is done with or has failed.
CREATE TABLE digests (
    day      TEXT PRIMARY KEY,
    failures INTEGER NOT NULL, -- 0 once it is done with.
    error    TEXT NOT NULL,
    at       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
