CREATE TABLE tasks (
	id         INTEGER PRIMARY KEY AUTOINCREMENT, -- Never reused: old cards and chats still name it.
	text       TEXT NOT NULL,
	due        TEXT, -- A day, in no time zone.
	done_at    INTEGER,
	removed_at INTEGER,
	state      TEXT AS (CASE WHEN removed_at THEN 'removed' WHEN done_at THEN 'done' ELSE 'open' END)
);

CREATE INDEX tasks_by_state ON tasks (state);
