-- +goose Up
ALTER TABLE sessions ADD COLUMN retention TEXT NOT NULL DEFAULT 'standard';
ALTER TABLE runs ADD COLUMN retention TEXT NOT NULL DEFAULT 'standard';
ALTER TABLE runs ADD COLUMN amended_seq INTEGER; -- Its latest event after its end.
UPDATE runs SET amended_seq = undone_seq WHERE undone_seq IS NOT NULL;

-- The files that events refer to, by their paths in the data directory.
CREATE TABLE holdings (
    session_id TEXT NOT NULL,
    seq        INTEGER NOT NULL,
    name       TEXT NOT NULL,
    PRIMARY KEY (session_id, seq, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX holdings_by_name ON holdings (name);
INSERT INTO holdings SELECT DISTINCT session_id, seq, 'blobs/' || atom FROM events, json_tree(body) AS field
    WHERE events.type IN ('input', 'intent', 'receipt', 'aside') AND field.key IN ('hash', 'before', 'after', 'input') AND length(atom) = 64;

-- What an erasure has left to purge: a file, or with no name the database's own unused bytes.
CREATE TABLE litter (id INTEGER PRIMARY KEY, name TEXT NOT NULL) STRICT;

CREATE TABLE memories (
    n             INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    state         TEXT NOT NULL, -- kept, candidate or superseded.
    scope         TEXT NOT NULL,
    kind          TEXT NOT NULL,
    pinned        INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL, -- 0 for never.
    version       INTEGER NOT NULL DEFAULT 1,
    tokens        INTEGER NOT NULL,
    fingerprint   TEXT NOT NULL,
    times         INTEGER NOT NULL DEFAULT 1,
    author        TEXT NOT NULL,
    session_id    TEXT NOT NULL,
    run           INTEGER NOT NULL,
    reviewed      INTEGER NOT NULL,
    doubt         TEXT NOT NULL,
    replaces      TEXT NOT NULL,
    superseded_by TEXT NOT NULL DEFAULT '',
    created_at    INTEGER NOT NULL,
    worded_at     INTEGER NOT NULL,
    text          TEXT NOT NULL
) STRICT;
CREATE INDEX memories_by_state ON memories (state, n);
CREATE INDEX memories_by_fingerprint ON memories (fingerprint);
CREATE INDEX memories_by_source ON memories (session_id) WHERE session_id <> '';
CREATE INDEX memories_pinned ON memories (scope) WHERE pinned;

-- The earlier versions of a memory, to which journals may still refer.
CREATE TABLE wordings (
    memory  INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    version INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    text    TEXT NOT NULL,
    PRIMARY KEY (memory, version)
) STRICT;

-- A term is stored as its hash.
CREATE TABLE memory_terms (
    term   INTEGER NOT NULL,
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (term, memory)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_terms_by_memory ON memory_terms (memory);

-- What keeps reflection from bringing a deleted memory back: its turn, and a few bits of a hash of its words.
CREATE TABLE forgotten (mark INTEGER NOT NULL, session_id TEXT NOT NULL, run INTEGER NOT NULL) STRICT;
