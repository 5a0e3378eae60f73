-- Format 2. Scheduling moves out of the issue's row, points become plain
-- numbers, and what an administrator's accidents and a forecast need is stored.

-- +goose Up
ALTER TABLE projects ADD COLUMN created BIGINT NOT NULL DEFAULT 0;
ALTER TABLE projects ADD COLUMN internal BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE projects ADD COLUMN former_names TEXT NOT NULL DEFAULT '';  -- a JSON list, the latest first
ALTER TABLE projects ADD COLUMN lost_since BIGINT NOT NULL DEFAULT 0;   -- while its issues cannot be read
-- The next sweep lists every issue, and so fills in the new columns.
UPDATE projects SET listed = 1 WHERE listed > 0;

-- One row for each schedule.Entry.
CREATE TABLE visits (
    tracker  TEXT NOT NULL,
    id       TEXT NOT NULL,
    project  TEXT NOT NULL DEFAULT '',
    hints    TEXT NOT NULL DEFAULT '',
    lane     BIGINT NOT NULL DEFAULT 0,
    since    BIGINT NOT NULL DEFAULT 0,
    job      BIGINT NOT NULL DEFAULT 0,
    lease    TEXT NOT NULL DEFAULT '',
    again    BOOLEAN NOT NULL DEFAULT FALSE,
    wake_at  BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (tracker, id)
);
CREATE INDEX visits_waiting ON visits (tracker, project, lane) WHERE lane > 0;
CREATE INDEX visits_by_time ON visits (wake_at);
INSERT INTO visits (tracker, id, project, hints, lane, since, wake_at)
    SELECT tracker, id, project, CASE WHEN assigned > done THEN '{"assigned":true}' ELSE '' END, lane, wanted_at, 1
    FROM issues WHERE wanted > done;
INSERT INTO visits (tracker, id, project, wake_at)
    SELECT tracker, id, project, redo_at FROM issues WHERE wanted <= done AND redo_at > 0;

CREATE TABLE issues_2 (
    tracker        TEXT NOT NULL,
    id             TEXT NOT NULL,
    project        TEXT NOT NULL,
    due            BOOLEAN NOT NULL DEFAULT FALSE,
    listed         BIGINT NOT NULL DEFAULT 0,  -- its update time in the listing that it was last visited for
    missing_since  BIGINT NOT NULL DEFAULT 0,  -- while it cannot be found, and is not known to be deleted
    shown_at       BIGINT NOT NULL DEFAULT 0,  -- when a report or a room first showed its estimate
    failure        TEXT NOT NULL DEFAULT '',
    failed_at      BIGINT NOT NULL DEFAULT 0,
    state          TEXT NOT NULL DEFAULT '{}',
    estimates      TEXT NOT NULL DEFAULT '{}',
    estimates_tag  TEXT NOT NULL DEFAULT '',
    -- The rest is derived from the issue and its state, for reports.
    issue_key      TEXT NOT NULL DEFAULT '',
    title          TEXT NOT NULL DEFAULT '',
    url            TEXT NOT NULL DEFAULT '',
    milestone      TEXT NOT NULL DEFAULT '',
    milestone_id   TEXT NOT NULL DEFAULT '',
    created        BIGINT NOT NULL DEFAULT 0,
    closed         BOOLEAN NOT NULL DEFAULT FALSE,
    closed_at      BIGINT NOT NULL DEFAULT 0,
    dropped        BOOLEAN NOT NULL DEFAULT FALSE,
    unsized        BOOLEAN NOT NULL DEFAULT FALSE,  -- an epic or a sub-task
    tracked        BIGINT NOT NULL DEFAULT 0,
    bot_points     DOUBLE PRECISION NOT NULL DEFAULT 0,
    confidence     TEXT NOT NULL DEFAULT '',
    vague          BOOLEAN NOT NULL DEFAULT FALSE,
    silent         BOOLEAN NOT NULL DEFAULT FALSE,
    removed        BOOLEAN NOT NULL DEFAULT FALSE,
    placeholder_by TEXT NOT NULL DEFAULT '',
    distribution   TEXT NOT NULL DEFAULT '',
    team_points    DOUBLE PRECISION NOT NULL DEFAULT 0,
    blind_vote     DOUBLE PRECISION NOT NULL DEFAULT 0,
    tracker_points DOUBLE PRECISION NOT NULL DEFAULT 0,
    team_set_at    BIGINT NOT NULL DEFAULT 0,
    standing       TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (tracker, id)
);
INSERT INTO issues_2 (
    tracker, id, project, due, failure, failed_at, state, estimates, estimates_tag, issue_key, title, url, milestone, created, closed,
    bot_points, confidence, vague, silent, distribution, team_points, team_set_at, standing)
    SELECT tracker, id, project, due, failure, failed_at, state, estimates, estimates_tag, issue_key, title, url, milestone, created, closed,
    bot_points, confidence, vague, state NOT LIKE '%"revealed":true%', distribution, team_points, team_set_at, standing
    FROM issues;
DROP TABLE issues;
ALTER TABLE issues_2 RENAME TO issues;
CREATE INDEX issues_by_project ON issues (tracker, project, listed);
-- With these a report reads a bounded number of the table's wide rows.
CREATE INDEX issues_by_standing ON issues (tracker, project, standing, bot_points, team_points, blind_vote) WHERE standing <> '';
CREATE INDEX issues_by_answer ON issues (tracker, project, team_set_at) WHERE standing <> '' AND team_points > 0;
CREATE INDEX issues_by_milestone ON issues (tracker, project, milestone_id) WHERE milestone_id <> '';
CREATE INDEX issues_by_closing ON issues (tracker, project, closed_at, team_points, tracker_points, dropped, removed, unsized, missing_since)
    WHERE closed_at > 0;
CREATE INDEX issues_open ON issues (tracker, project, created) WHERE NOT closed AND title <> '';
CREATE INDEX issues_failed ON issues (tracker, project, failure, failed_at, issue_key) WHERE failure <> '';
CREATE INDEX issues_missing ON issues (missing_since) WHERE missing_since > 0;
CREATE INDEX issues_with_placeholder ON issues (tracker, project) WHERE placeholder_by <> '';

-- A hidden example's issue is missing, so it is neither learned from nor cited.
ALTER TABLE examples ADD COLUMN hidden BOOLEAN NOT NULL DEFAULT FALSE;

-- What a model said of an issue before the team's points. points is 0 if it gave no answer.
CREATE TABLE answers (
    tracker  TEXT NOT NULL,
    id       TEXT NOT NULL,
    model    TEXT NOT NULL,
    strategy TEXT NOT NULL,
    points   DOUBLE PRECISION NOT NULL,
    seconds  DOUBLE PRECISION NOT NULL,
    grams    DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (tracker, id, model, strategy)
);

CREATE TABLE milestones (
    tracker   TEXT NOT NULL,
    project   TEXT NOT NULL,
    id        TEXT NOT NULL,
    name      TEXT NOT NULL,
    url       TEXT NOT NULL,
    created   BIGINT NOT NULL,
    starts    BIGINT NOT NULL,
    due       BIGINT NOT NULL,
    closed    BOOLEAN NOT NULL,
    closed_at BIGINT NOT NULL,
    PRIMARY KEY (tracker, project, id)
);

-- Format 1 knew milestones by name. These stand in until the first sweep.
UPDATE issues SET milestone_id = 'named ' || milestone WHERE milestone <> '';
INSERT INTO milestones (tracker, project, id, name, url, created, starts, due, closed, closed_at)
    SELECT tracker, project, milestone_id, milestone, '', max(created), 0, 0, count(*) = count(CASE WHEN closed THEN 1 END), 0
    FROM issues WHERE milestone_id <> '' GROUP BY tracker, project, milestone_id, milestone;

-- People's sessions on the pages, by the SHA-256 of their cookie.
CREATE TABLE sessions (
    hash    TEXT NOT NULL PRIMARY KEY,
    body    TEXT NOT NULL,
    expires BIGINT NOT NULL
);

CREATE TABLE links (
    id      TEXT NOT NULL PRIMARY KEY,
    hash    TEXT NOT NULL UNIQUE,  -- the SHA-256 of its secret
    tracker TEXT NOT NULL,
    project TEXT NOT NULL,
    role    TEXT NOT NULL,
    created BIGINT NOT NULL,
    expires BIGINT NOT NULL
);

CREATE TABLE rooms (
    id      TEXT NOT NULL PRIMARY KEY,
    tracker TEXT NOT NULL,
    project TEXT NOT NULL,
    created BIGINT NOT NULL,
    version BIGINT NOT NULL,  -- counts the changes to body
    body    TEXT NOT NULL
);
CREATE INDEX rooms_by_project ON rooms (tracker, project, created);
