-- +goose Up
ALTER TABLE routes ADD COLUMN only_waits INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE deliveries ADD COLUMN post TEXT NOT NULL DEFAULT '';
CREATE INDEX deliveries_by_post ON deliveries (post) WHERE post <> '';

CREATE TABLE automations (
    id          TEXT PRIMARY KEY,
    spec        TEXT NOT NULL,
    name        TEXT NOT NULL, -- These three are copied from the spec, for lists.
    webhook     INTEGER NOT NULL,
    keeper      TEXT NOT NULL, -- Which sessions' agents may see it.
    created_at  INTEGER NOT NULL,
    since       INTEGER NOT NULL, -- When it got its timetable.
    resumed_at  INTEGER NOT NULL DEFAULT 0,
    paused      INTEGER NOT NULL DEFAULT FALSE,
    next_at     INTEGER NOT NULL, -- The first slot that has no record; 0 if none is left.
    advanced_at INTEGER NOT NULL DEFAULT 0, -- What the clock said when that last moved.
    -- The rest follows from its executions, and changes with them.
    failures    INTEGER NOT NULL DEFAULT 0, -- In a row.
    told        INTEGER NOT NULL DEFAULT FALSE, -- Whether the owner knows of those.
    seen        TEXT NOT NULL DEFAULT '' -- What its check printed when that was last acted on.
) STRICT;
CREATE INDEX automations_due ON automations (next_at) WHERE next_at > 0 AND NOT paused;
CREATE INDEX automations_by_advance ON automations (advanced_at);
CREATE INDEX automations_by_age ON automations (created_at, id);
CREATE INDEX automations_failing ON automations (id) WHERE failures > 0;

CREATE TABLE executions (
    id            TEXT PRIMARY KEY,
    automation_id TEXT NOT NULL REFERENCES automations ON DELETE CASCADE,
    cause         TEXT NOT NULL, -- Its slot or its webhook's id, so that neither has two.
    slot          INTEGER NOT NULL,
    slots         INTEGER NOT NULL,
    source        TEXT NOT NULL, -- schedule, webhook or manual.
    term          TEXT NOT NULL, -- Names the process that made it.
    status        TEXT NOT NULL,
    reason        TEXT NOT NULL,
    session_id    TEXT NOT NULL DEFAULT '',
    attempts      INTEGER NOT NULL DEFAULT 0,
    wake_at       INTEGER NOT NULL DEFAULT 0, -- When its attempt times out, or the next begins.
    halt          TEXT NOT NULL DEFAULT '', -- The status with which it has been told to end.
    payload       TEXT NOT NULL,
    result        TEXT NOT NULL DEFAULT '{}',
    cost          REAL NOT NULL DEFAULT 0,
    tokens        INTEGER NOT NULL DEFAULT 0,
    started_at    INTEGER NOT NULL DEFAULT 0,
    ended_at      INTEGER NOT NULL,
    news          INTEGER NOT NULL, -- Whether its end is worth the owner's notice.
    owes          TEXT NOT NULL DEFAULT '', -- What has yet to be posted.
    unposted      TEXT NOT NULL DEFAULT '', -- Why that could not be.
    UNIQUE (automation_id, cause)
) STRICT;
CREATE INDEX executions_by_slot ON executions (automation_id, slot, id);
CREATE INDEX executions_open ON executions (automation_id, slot) WHERE ended_at = 0 OR owes <> '';
CREATE INDEX executions_news ON executions (ended_at, automation_id, status, slots) WHERE news;
