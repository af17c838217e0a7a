-- +goose Up
CREATE TABLE rooms (
    session_id    TEXT PRIMARY KEY,
    members       TEXT NOT NULL, -- Their agents, in order, with spaces between.
    primary_agent TEXT NOT NULL
) STRICT, WITHOUT ROWID;
