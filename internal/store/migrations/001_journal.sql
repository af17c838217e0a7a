-- Times are microseconds since 1970.

-- +goose Up
CREATE TABLE owner (epoch INTEGER NOT NULL, checks INTEGER NOT NULL) STRICT;
INSERT INTO owner VALUES (0, 0);

CREATE TABLE events (
    session_id TEXT NOT NULL,
    seq        INTEGER NOT NULL,
    run        INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    type       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    body       TEXT NOT NULL,
    PRIMARY KEY (session_id, seq)
) STRICT;

-- The next three tables follow from the events, and change with them.

CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    seq        INTEGER NOT NULL,
    epoch      INTEGER NOT NULL,
    purpose    TEXT NOT NULL,
    family     TEXT NOT NULL,
    key        TEXT UNIQUE,
    project_id TEXT NOT NULL,
    dir        TEXT NOT NULL,
    title      TEXT NOT NULL DEFAULT '',
    opening    TEXT NOT NULL DEFAULT '',
    model      TEXT NOT NULL DEFAULT '',
    thinking   TEXT NOT NULL DEFAULT '',
    archived   INTEGER NOT NULL DEFAULT FALSE,
    created_at INTEGER NOT NULL,
    active_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_activity ON sessions (purpose, archived, active_at, id);
CREATE INDEX sessions_by_family ON sessions (family);

CREATE TABLE runs (
    session_id TEXT NOT NULL,
    number     INTEGER NOT NULL,
    first_seq  INTEGER NOT NULL,
    ended_seq  INTEGER,
    PRIMARY KEY (session_id, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_open ON runs (session_id) WHERE ended_seq IS NULL;

CREATE TABLE inputs (
    session_id TEXT NOT NULL,
    id         TEXT NOT NULL,
    seq        INTEGER NOT NULL,
    PRIMARY KEY (session_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE projects (
    id         TEXT PRIMARY KEY,
    path       TEXT NOT NULL UNIQUE,
    model      TEXT NOT NULL,
    thinking   TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
