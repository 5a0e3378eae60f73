-- The calendar days on which issues and milestones are due. Each is that day's midnight UTC, or 0.

-- +goose Up
ALTER TABLE issues ADD COLUMN due_day BIGINT NOT NULL DEFAULT 0;
ALTER TABLE milestones ADD COLUMN due_day BIGINT NOT NULL DEFAULT 0;  -- 0 also for a sprint, which ends at a moment
-- The next sweep lists all issues. It has those epics visited whose due day is not stored, and no other issue.
UPDATE projects SET listed = 1 WHERE listed > 0;
