-- +goose Up
-- Set from a restore until the runs that the backup caught in progress have been stopped.
ALTER TABLE owner ADD COLUMN restored INTEGER NOT NULL DEFAULT FALSE;
