-- +goose Up
-- Empty stands for the name of its folder.
ALTER TABLE projects ADD COLUMN name TEXT NOT NULL DEFAULT '';

CREATE TABLE shortcuts (
    project_id  TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    prompt      TEXT NOT NULL,
    PRIMARY KEY (project_id, name)
) STRICT, WITHOUT ROWID;
