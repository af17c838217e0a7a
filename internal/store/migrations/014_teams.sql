-- +goose Up
-- This counts the numbers that cards have been given.
ALTER TABLE owner ADD COLUMN cards INTEGER NOT NULL DEFAULT 0;

-- A team outlives its project, and is found again by its directory.
CREATE TABLE teams (
    project_id TEXT PRIMARY KEY,
    path       TEXT NOT NULL,
    declined   INTEGER NOT NULL DEFAULT FALSE -- The user wants no handbooks.
) STRICT, WITHOUT ROWID;

-- All who have led. A row outlives its session, so that a chat can follow to the next.
CREATE TABLE leaders (
    session_id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES teams ON UPDATE CASCADE,
    rounds     INTEGER NOT NULL DEFAULT 0, -- Its runs that have given out work since the user spoke,
    counted    INTEGER NOT NULL DEFAULT 0  -- and the latest of them.
) STRICT, WITHOUT ROWID;
CREATE INDEX leaders_by_project ON leaders (project_id);

CREATE TABLE cards (
    number     INTEGER PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES teams ON UPDATE CASCADE,
    title      TEXT NOT NULL,
    status     TEXT NOT NULL,
    position   INTEGER NOT NULL,
    pinned     INTEGER NOT NULL DEFAULT FALSE,
    links      TEXT NOT NULL DEFAULT '[]',
    revision   INTEGER NOT NULL DEFAULT 1,
    made_by    TEXT UNIQUE,               -- The keys of the calls that made it,
    edited_by  TEXT NOT NULL DEFAULT '', -- and last edited it.
    created_at INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    spec       TEXT NOT NULL -- It is last, so that the rest is read without it.
) STRICT;
CREATE INDEX cards_by_position ON cards (project_id, status, position);
CREATE INDEX cards_as_shown ON cards (project_id, (status = 'archived'), status, pinned DESC, position);

-- A worker with a card fills a slot of it.
CREATE TABLE workers (
    session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    project_id TEXT NOT NULL,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    card       INTEGER NOT NULL -- 0 for none.
) STRICT, WITHOUT ROWID;
CREATE INDEX workers_by_project ON workers (project_id);

-- Where /project was typed on each surface, which is where /project back leads.
CREATE TABLE ways_back (
    surface    TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- These two follow from the events, and change with them.

-- The open runs that a leader started.
CREATE TABLE errands (
    session_id TEXT NOT NULL,
    run        INTEGER NOT NULL,
    project_id TEXT NOT NULL REFERENCES teams ON UPDATE CASCADE,
    worker     TEXT NOT NULL,
    card       INTEGER NOT NULL,
    noticed    INTEGER NOT NULL DEFAULT FALSE, -- Its silence has been reported.
    PRIMARY KEY (session_id, run)
) STRICT, WITHOUT ROWID;

-- What no leader has been told yet. The text stays in the worker's journal until then.
CREATE TABLE reports (
    seq        INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL,
    run        INTEGER NOT NULL,
    project_id TEXT NOT NULL REFERENCES teams ON UPDATE CASCADE,
    worker     TEXT NOT NULL,
    card       INTEGER NOT NULL,
    status     TEXT NOT NULL
) STRICT;
