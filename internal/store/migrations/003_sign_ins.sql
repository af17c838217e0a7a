-- +goose Up
-- The browsers that are signed in. No row is enough to make a cookie from.
CREATE TABLE sign_ins (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL, -- Of the cookie.
    seal       TEXT NOT NULL, -- Ties the row to the token under which it was made.
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
