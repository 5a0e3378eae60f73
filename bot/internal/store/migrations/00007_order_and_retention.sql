-- +goose Up

-- written is the seq that an example got when its body was last written. It orders the examples that were created at
-- the same time, as the rows of a file without dates are. seq cannot, because a model's answer changes it.
ALTER TABLE examples ADD COLUMN written BIGINT NOT NULL DEFAULT 0;
UPDATE examples SET written = seq;
DROP INDEX examples_by_age;
CREATE INDEX examples_by_age ON examples (tracker, project, created, written, seq) WHERE body <> '' AND NOT hidden;
