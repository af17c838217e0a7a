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
