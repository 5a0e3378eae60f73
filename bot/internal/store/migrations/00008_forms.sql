-- The forms that the pages have taken, so that one which is sent again is not carried out again.

-- +goose Up
CREATE TABLE forms (
    id      TEXT NOT NULL PRIMARY KEY,  -- a hash of the form and its sender
    sent    BIGINT NOT NULL,
    outcome TEXT NOT NULL               -- encrypted, and empty while the form is carried out
);
CREATE INDEX forms_by_time ON forms (sent);
