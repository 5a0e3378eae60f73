-- The bot records which other issues its comments quote, so that it can retract those that become private.

-- +goose Up
-- One row for each entry of an issue's reconcile.Quotes.
CREATE TABLE quotes (
    tracker        TEXT NOT NULL,
    issue          TEXT NOT NULL,
    project        TEXT NOT NULL,
    quoted_tracker TEXT NOT NULL,  -- these two are the example's id
    quoted         TEXT NOT NULL,
    status         TEXT NOT NULL,
    PRIMARY KEY (tracker, issue, quoted_tracker, quoted)
);
CREATE INDEX quotes_by_project ON quotes (tracker, project, status, quoted_tracker, quoted);

-- A JSON list of the projects that its comments with unknown quotes could cite.
ALTER TABLE projects ADD COLUMN citable TEXT NOT NULL DEFAULT '';

CREATE INDEX issues_hidden ON issues (tracker, project, issue_key) WHERE title = '' OR missing_since > 0;
