-- +goose Up
ALTER TABLE sessions ADD COLUMN channel TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN guest INTEGER NOT NULL DEFAULT FALSE;

-- A bot is its platform and its id there, so a new token keeps its place and a new bot starts afresh.
CREATE TABLE bots (id TEXT PRIMARY KEY, cursor TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- What came from a chat, in order. Once handled it stays a while, to know a repeat
-- and to look up a quote; for quotes, what was sent is here too.
CREATE TABLE inbox (
    seq   INTEGER PRIMARY KEY,
    bot   TEXT NOT NULL,
    chat  TEXT NOT NULL,
    id    TEXT NOT NULL,
    body  TEXT NOT NULL,
    at    INTEGER NOT NULL,
    state TEXT NOT NULL, -- new, begun or handled.
    UNIQUE (chat, id)
) STRICT;
CREATE INDEX inbox_open ON inbox (bot, chat, seq) WHERE state <> 'handled';

CREATE TABLE chats (
    key        TEXT PRIMARY KEY,
    bot        TEXT NOT NULL,
    account    TEXT NOT NULL,
    id         TEXT NOT NULL,
    topic      TEXT NOT NULL,
    peer       TEXT NOT NULL, -- The other person; empty for a group.
    session_id TEXT NOT NULL DEFAULT '',
    token      TEXT NOT NULL DEFAULT '',
    token_at   INTEGER NOT NULL DEFAULT 0,
    spent      INTEGER NOT NULL DEFAULT 0, -- Of the token's allowance.
    held       INTEGER NOT NULL DEFAULT FALSE,
    serial     INTEGER NOT NULL DEFAULT 0,
    sent_at    INTEGER NOT NULL DEFAULT 0,
    draft      TEXT NOT NULL DEFAULT '', -- The message in which a run's answer is arriving,
    draft_run  TEXT NOT NULL DEFAULT ''  -- and that run.
) STRICT, WITHOUT ROWID;

-- These two follow from the events, and change with them.

-- Where each open run is to be answered.
CREATE TABLE routes (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    run        INTEGER NOT NULL,
    chat       TEXT NOT NULL,
    message    TEXT NOT NULL,
    PRIMARY KEY (session_id, run)
) STRICT, WITHOUT ROWID;

CREATE TABLE deliveries (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    chat       TEXT NOT NULL,
    session_id TEXT NOT NULL,
    body       TEXT NOT NULL,
    at         INTEGER NOT NULL,
    asks       INTEGER NOT NULL DEFAULT FALSE, -- It is the card of a wait that is open.
    settles    TEXT NOT NULL DEFAULT '',       -- The id of the card whose outcome it gives.
    state      TEXT NOT NULL DEFAULT 'pending',
    progress   TEXT NOT NULL DEFAULT '{}',
    error      TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX deliveries_pending ON deliveries (chat, seq) WHERE state = 'pending';
CREATE INDEX deliveries_asking ON deliveries (session_id) WHERE asks;

-- Who has asked to be let in.
CREATE TABLE pairings (
    code     TEXT PRIMARY KEY,
    account  TEXT NOT NULL,
    id       TEXT NOT NULL,
    is_group INTEGER NOT NULL,
    name     TEXT NOT NULL,
    chat     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    refused  INTEGER NOT NULL DEFAULT FALSE,
    UNIQUE (account, id)
) STRICT, WITHOUT ROWID;
