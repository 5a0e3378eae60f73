-- +goose Up
-- How many of a project's sweeps in a row have failed.
ALTER TABLE projects ADD COLUMN sweep_failures BIGINT NOT NULL DEFAULT 0;
