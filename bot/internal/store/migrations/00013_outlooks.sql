-- Each day's forecast of the open milestones and epics, and the chat messages about them.
--
-- A subject is a project or a team, and a group is a milestone or an epic. The columns tracker, project and issue say
-- with what a row is purged: the project that the group is at home in, and the issue if the group is an epic.

-- +goose Up
CREATE TABLE outlook_subjects (
    subject  TEXT NOT NULL PRIMARY KEY,
    tracker  TEXT NOT NULL,
    project  TEXT NOT NULL,  -- of a team, the first
    looks    BIGINT NOT NULL,  -- how often the row has been written
    day      TEXT NOT NULL,  -- of the latest look, such as 2027-03-01
    inputs   TEXT NOT NULL,  -- a digest of what that look depended on; empty if another look is needed anyway
    audience TEXT NOT NULL  -- the projects that it announced together, "shadow" or empty; never an address
);

CREATE TABLE outlook_groups (
    subject  TEXT NOT NULL,
    kind     TEXT NOT NULL,
    group_id TEXT NOT NULL,
    tracker  TEXT NOT NULL,
    project  TEXT NOT NULL,
    issue    TEXT NOT NULL,
    created  BIGINT NOT NULL,  -- tells it from another group that is given its id
    watch    TEXT NOT NULL,  -- a stored.Watch
    PRIMARY KEY (subject, kind, group_id)
);
CREATE INDEX outlook_groups_by_issue ON outlook_groups (tracker, issue);

-- Days are written as 2027-03-01, in the subject's time zone. An empty one means that there is no such date.
CREATE TABLE outlooks (
    subject    TEXT NOT NULL,
    kind       TEXT NOT NULL,
    group_id   TEXT NOT NULL,
    day        TEXT NOT NULL,
    tracker    TEXT NOT NULL,
    project    TEXT NOT NULL,
    issue      TEXT NOT NULL,
    week_end   TEXT NOT NULL,  -- the Sunday of the day's week
    afterwards BOOLEAN NOT NULL,  -- it was worked out on a later day
    unit       TEXT NOT NULL,
    remaining  DOUBLE PRECISION NOT NULL,
    done       DOUBLE PRECISION NOT NULL,
    total      DOUBLE PRECISION NOT NULL,
    p50        TEXT NOT NULL,
    p85        TEXT NOT NULL,
    p95        TEXT NOT NULL,
    due        TEXT NOT NULL,
    due_chance DOUBLE PRECISION,
    pace       DOUBLE PRECISION NOT NULL,
    share      DOUBLE PRECISION NOT NULL,
    growth     DOUBLE PRECISION NOT NULL,
    endless    BOOLEAN NOT NULL,
    PRIMARY KEY (subject, kind, group_id, day)
);
CREATE INDEX outlooks_by_issue ON outlooks (tracker, issue);

-- The messages that have yet to be posted. The webhook's address is a secret, and is looked up in the settings.
CREATE TABLE messages (
    id       BIGINT NOT NULL PRIMARY KEY,  -- rises in the order in which they were made
    tracker  TEXT NOT NULL,
    project  TEXT NOT NULL,
    issue    TEXT NOT NULL,
    topic    TEXT NOT NULL,  -- the same for all messages about one group
    sources  TEXT NOT NULL,  -- a JSON list of the projects whose figures it gives
    body     TEXT NOT NULL,
    created  BIGINT NOT NULL,
    post_at  BIGINT NOT NULL DEFAULT 0,  -- no process posts it before this time
    failures BIGINT NOT NULL DEFAULT 0,
    failure  TEXT NOT NULL DEFAULT '',
    refused  BOOLEAN NOT NULL DEFAULT FALSE  -- the last failure is one that a person must fix
);
