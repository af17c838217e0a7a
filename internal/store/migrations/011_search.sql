-- All of this follows from the events, and is filled in some time after them.

-- +goose Up
CREATE TABLE search_state (entries INTEGER NOT NULL, model TEXT NOT NULL) STRICT; -- The model is that of the vectors.
INSERT INTO search_state VALUES (0, '');

CREATE TABLE search_sessions (
    slot       INTEGER PRIMARY KEY AUTOINCREMENT, -- The high bits of its entries' ids.
    session_id TEXT NOT NULL UNIQUE,
    through    INTEGER NOT NULL                   -- The last event that has been indexed.
) STRICT;

CREATE TABLE search_entries (
    id       INTEGER PRIMARY KEY,
    seq      INTEGER NOT NULL,
    run      INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    role     TEXT NOT NULL,
    embedded INTEGER NOT NULL DEFAULT FALSE
) STRICT;
CREATE INDEX search_entries_by_time ON search_entries (at, run);
CREATE INDEX search_entries_to_embed ON search_entries (id) WHERE NOT embedded;

-- A row has the id of its entry. Without secure-delete, a deleted one would stay until some later merge.
CREATE VIRTUAL TABLE search_terms USING fts5 (terms, tokenize = 'ascii', columnsize = 0);
INSERT INTO search_terms (search_terms, rank) VALUES ('secure-delete', 1);

CREATE TABLE search_vectors (
    id     INTEGER PRIMARY KEY REFERENCES search_entries ON DELETE CASCADE,
    vector BLOB NOT NULL
) STRICT;
