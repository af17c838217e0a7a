CREATE TABLE meetings (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	title      TEXT NOT NULL,
	started_at INTEGER NOT NULL,
	removed_at INTEGER,
	finished   INTEGER NOT NULL DEFAULT 0,

	-- When the job is next to work on it, and how that has gone.
	due_at     INTEGER,
	failures   INTEGER NOT NULL DEFAULT 0,
	error      TEXT,
	skip_gaps  INTEGER NOT NULL DEFAULT 0, -- The user wants minutes without the segments that fail.

	-- The draft covers that many characters of the transcript. Once it covers all, it becomes the minutes.
	stale      INTEGER NOT NULL DEFAULT 0, -- There are words that the minutes do not cover.
	covered    INTEGER NOT NULL DEFAULT 0,
	draft      TEXT NOT NULL DEFAULT '',
	minutes    TEXT NOT NULL DEFAULT ''
);

CREATE INDEX meetings_due ON meetings (due_at) WHERE due_at IS NOT NULL;

-- A take is one stretch of recording, named by the time when it began. Its segments count from 0.
CREATE TABLE segments (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	meeting  INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
	take     INTEGER NOT NULL,
	position INTEGER NOT NULL,
	at       INTEGER NOT NULL,
	failures INTEGER NOT NULL DEFAULT 0,
	type     TEXT NOT NULL,
	text     TEXT,
	audio    BLOB,
	UNIQUE (meeting, take, position),
	CHECK ((text IS NULL) != (audio IS NULL)) -- The audio goes when its words are stored, and no sooner.
);
