-- +goose Up
ALTER TABLE sessions ADD COLUMN pinned INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE sessions ADD COLUMN trashed_at INTEGER NOT NULL DEFAULT 0; -- 0 outside the trash.
ALTER TABLE sessions ADD COLUMN words TEXT NOT NULL DEFAULT ''; -- What a search reads.
UPDATE sessions SET words = lower(title || ' ' || opening);

-- The last columns let a filtered list pass over a session without reading its
-- row. An index for each filter would be one more write in every turn.
DROP INDEX sessions_by_activity;
CREATE INDEX sessions_by_activity ON sessions (purpose, archived, trashed_at, active_at, id, pinned, agent, words);
CREATE INDEX sessions_pinned ON sessions (purpose, archived, trashed_at, pinned, active_at, id) WHERE pinned;
CREATE INDEX sessions_in_trash ON sessions (purpose, trashed_at, id) WHERE trashed_at > 0;

-- Where to push to a browser, for as long as it is signed in.
CREATE TABLE push_subscriptions (
    sign_in  TEXT PRIMARY KEY REFERENCES sign_ins ON DELETE CASCADE,
    endpoint TEXT NOT NULL UNIQUE,
    p256dh   TEXT NOT NULL,
    auth     TEXT NOT NULL
) STRICT, WITHOUT ROWID;
