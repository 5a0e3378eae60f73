-- An issue waits for the model apart from its visits. These columns hold a
-- schedule.Turn.

-- +goose Up
ALTER TABLE visits ADD COLUMN turn_place BIGINT NOT NULL DEFAULT 0;
ALTER TABLE visits ADD COLUMN turn_since BIGINT NOT NULL DEFAULT 0;
ALTER TABLE visits ADD COLUMN turn_lease TEXT NOT NULL DEFAULT '';
ALTER TABLE visits ADD COLUMN turn_until BIGINT NOT NULL DEFAULT 0;
CREATE INDEX visits_in_line ON visits (turn_place DESC, turn_since) WHERE turn_since > 0;
CREATE INDEX visits_in_line_by_project ON visits (tracker, project) WHERE turn_since > 0;

-- What was stored of an issue and could not be decoded, as it was.
CREATE TABLE unreadable (
    tracker TEXT NOT NULL,
    issue   TEXT NOT NULL,
    project TEXT NOT NULL,
    part    TEXT NOT NULL,  -- state, estimates, hints, example, or "command" and its comment's id
    body    TEXT NOT NULL,
    found   BIGINT NOT NULL
);
CREATE INDEX unreadable_by_issue ON unreadable (tracker, issue);
CREATE INDEX unreadable_by_project ON unreadable (tracker, project, found);
