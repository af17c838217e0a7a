-- +goose Up
-- How far the owner has looked: at Home, which is one row, and at each conversation.
CREATE TABLE home_seen (at INTEGER NOT NULL) STRICT;
INSERT INTO home_seen SELECT COALESCE(max(active_at), 0) FROM sessions;

CREATE TABLE sessions_seen (
    session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    at         INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX deliveries_given_up ON deliveries (seq) WHERE state IN ('failed', 'unconfirmed');
CREATE INDEX plans_by_status ON plans (status, changed_at);
