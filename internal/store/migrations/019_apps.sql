-- +goose Up
-- A built-in app has a row only once something about it has changed.
CREATE TABLE apps (
    id     TEXT PRIMARY KEY,
    record TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The present and the previous version of each. So an install is one commit.
CREATE TABLE app_code (
    app    TEXT NOT NULL,
    digest TEXT NOT NULL,
    source BLOB NOT NULL,
    built  BLOB NOT NULL,
    PRIMARY KEY (app, digest)
) STRICT;

CREATE TABLE app_badges (
    app  TEXT PRIMARY KEY,
    text TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE app_jobs (
    app    TEXT NOT NULL,
    job    TEXT NOT NULL,
    -- 0 if it is not due.
    due_at INTEGER NOT NULL,
    -- Set while an idempotent one runs, so that a crash has it run again.
    owed   INTEGER NOT NULL,
    PRIMARY KEY (app, job)
) STRICT, WITHOUT ROWID;
