-- +goose Up
-- What has come from other programs. A row outlives its item, so that nothing deleted comes back.
CREATE TABLE moved_in (
    program TEXT NOT NULL,
    kind    TEXT NOT NULL,
    -- A digest of what that program knows it by.
    id      TEXT NOT NULL,
    -- What Keel calls it, if others may refer to it.
    name    TEXT NOT NULL,
    PRIMARY KEY (program, kind, id)
) STRICT, WITHOUT ROWID;
