-- An issue waits for the model apart from its visits. These columns hold a
-- schedule.Turn.

-- +goose Up
ALTER TABLE visits ADD COLUMN turn_place BIGINT NOT NULL DEFAULT 0;
ALTER TABLE visits ADD COLUMN turn_since BIGINT NOT NULL DEFAULT 0;
ALTER TABLE visits ADD COLUMN turn_lease TEXT NOT NULL DEFAULT '';
ALTER TABLE visits ADD COLUMN turn_until BIGINT NOT NULL DEFAULT 0;
CREATE INDEX visits_in_line ON visits (turn_place DESC, turn_since) WHERE turn_since > 0;
CREATE INDEX visits_in_line_by_project ON visits (tracker, project) WHERE turn_since > 0;
