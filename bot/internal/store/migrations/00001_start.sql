-- One schema serves SQLite and PostgreSQL. Times are Unix nanoseconds, and 0
-- is "never". A released migration is never edited.

-- +goose Up
CREATE TABLE projects (
    tracker   TEXT NOT NULL,
    id        TEXT NOT NULL,
    name      TEXT NOT NULL,
    public    BOOLEAN NOT NULL,
    arrived   BIGINT NOT NULL,            -- by the tracker's clock
    met       BIGINT NOT NULL,            -- the same moment, by ours
    sweep_at  BIGINT NOT NULL DEFAULT 0,
    since     BIGINT NOT NULL DEFAULT 0,  -- these four are the sweep's cursor
    newest    BIGINT NOT NULL DEFAULT 0,
    settle_at BIGINT NOT NULL DEFAULT 0,
    listed    BIGINT NOT NULL DEFAULT 0,
    grams     DOUBLE PRECISION NOT NULL DEFAULT 0,
    modelled  DOUBLE PRECISION NOT NULL DEFAULT 0, -- the part of grams that was not measured
    estimates BIGINT NOT NULL DEFAULT 0,
    failure   TEXT NOT NULL DEFAULT '',
    failed_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (tracker, id)
);

CREATE TABLE issues (
    tracker       TEXT NOT NULL,
    id            TEXT NOT NULL,
    project       TEXT NOT NULL,
    -- An issue needs a visit while wanted is above done.
    wanted        BIGINT NOT NULL DEFAULT 0,
    done          BIGINT NOT NULL DEFAULT 0,
    wanted_at     BIGINT NOT NULL DEFAULT 0,
    lane          BIGINT NOT NULL DEFAULT 0,
    job           BIGINT NOT NULL DEFAULT 0,  -- the only job that may visit it
    queued        BOOLEAN NOT NULL DEFAULT FALSE,
    lease         TEXT NOT NULL DEFAULT '',
    lease_until   BIGINT NOT NULL DEFAULT 0,
    redo_at       BIGINT NOT NULL DEFAULT 0,
    due           BOOLEAN NOT NULL DEFAULT FALSE,
    assigned      BIGINT NOT NULL DEFAULT 0,  -- the value of wanted at the latest assignment
    listed        BIGINT NOT NULL DEFAULT 0,  -- its update time in the latest listing
    delivery      TEXT NOT NULL DEFAULT '',
    failure       TEXT NOT NULL DEFAULT '',
    failed_at     BIGINT NOT NULL DEFAULT 0,
    state         TEXT NOT NULL DEFAULT '{}',
    estimates     TEXT NOT NULL DEFAULT '{}',
    estimates_tag TEXT NOT NULL DEFAULT '',
    -- The rest is derived from the issue and its state, for reports.
    issue_key     TEXT NOT NULL DEFAULT '',
    title         TEXT NOT NULL DEFAULT '',
    url           TEXT NOT NULL DEFAULT '',
    milestone     TEXT NOT NULL DEFAULT '',
    created       BIGINT NOT NULL DEFAULT 0,
    closed        BOOLEAN NOT NULL DEFAULT FALSE,
    bot_points    BIGINT NOT NULL DEFAULT 0,
    confidence    TEXT NOT NULL DEFAULT '',
    vague         BOOLEAN NOT NULL DEFAULT FALSE,
    distribution  TEXT NOT NULL DEFAULT '',
    team_points   DOUBLE PRECISION NOT NULL DEFAULT 0,
    team_set_at   BIGINT NOT NULL DEFAULT 0,
    standing      TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (tracker, id)
);
CREATE INDEX issues_by_project ON issues (tracker, project);
CREATE INDEX issues_wanted ON issues (tracker, project, lane) WHERE wanted > done;
CREATE INDEX issues_to_redo ON issues (redo_at) WHERE redo_at > 0;
-- With these a report reads a bounded number of the table's wide rows.
CREATE INDEX issues_by_standing ON issues (tracker, project, standing, bot_points, team_points) WHERE standing <> '';
CREATE INDEX issues_by_milestone ON issues (tracker, project, milestone, closed, created) WHERE milestone <> '';
CREATE INDEX issues_open ON issues (tracker, project, created) WHERE NOT closed AND title <> '';
CREATE INDEX issues_failed ON issues (tracker, project, failure, failed_at, issue_key) WHERE failure <> '';

CREATE TABLE commands (
    tracker TEXT NOT NULL,
    issue   TEXT NOT NULL,
    note    TEXT NOT NULL,
    body    TEXT NOT NULL,
    outcome TEXT NOT NULL,  -- empty until it has run
    PRIMARY KEY (tracker, issue, note)
);

-- A row with an empty body tells other processes that the example is gone.
CREATE TABLE examples (
    tracker   TEXT NOT NULL,
    id        TEXT NOT NULL,
    project   TEXT NOT NULL,
    seq       BIGINT NOT NULL,
    issue_key TEXT NOT NULL,
    url       TEXT NOT NULL,
    created   BIGINT NOT NULL DEFAULT 0,  -- as in the body
    body      TEXT NOT NULL,
    PRIMARY KEY (tracker, id)
);
CREATE UNIQUE INDEX examples_by_seq ON examples (seq);
CREATE INDEX examples_by_key ON examples (tracker, project, issue_key);
CREATE INDEX examples_by_age ON examples (tracker, project, created, seq) WHERE body <> '';

CREATE TABLE counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
);

-- The last hour's model calls, and who caused them.
CREATE TABLE calls (
    tracker TEXT NOT NULL,
    issue   TEXT NOT NULL,
    author  TEXT NOT NULL,
    at      BIGINT NOT NULL
);
CREATE INDEX calls_by_issue ON calls (tracker, issue);
CREATE INDEX calls_by_author ON calls (tracker, author);
CREATE INDEX calls_by_time ON calls (at);
