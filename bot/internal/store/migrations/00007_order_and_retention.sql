-- +goose Up

-- written is the seq that an example got when its body was last written. It orders the examples that were created at
-- the same time, as the rows of a file without dates are. seq cannot, because a model's answer changes it.
ALTER TABLE examples ADD COLUMN written BIGINT NOT NULL DEFAULT 0;
UPDATE examples SET written = seq;
DROP INDEX examples_by_age;
CREATE INDEX examples_by_age ON examples (tracker, project, created, written, seq) WHERE body <> '' AND NOT hidden;

-- A retention counts from these two times. Where one is 0, the next tidy sets it to the present, so the rows of earlier
-- releases get their full time.
ALTER TABLE rooms ADD COLUMN used BIGINT NOT NULL DEFAULT 0;
ALTER TABLE commands ADD COLUMN settled BIGINT NOT NULL DEFAULT 0;
-- An expired command's body holds only what stops it from running again.
ALTER TABLE commands ADD COLUMN expired BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX rooms_by_use ON rooms (used);
CREATE INDEX commands_to_expire ON commands (settled) WHERE outcome <> '' AND NOT expired;
CREATE INDEX sessions_by_expiry ON sessions (expires);
