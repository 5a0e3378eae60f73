-- A database of format 2, as the bot left it. Never edit this file.
BEGIN TRANSACTION;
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
INSERT INTO "answers" VALUES('gitea','1/1','qwen3:4b-instruct','few-shot-3',3.0,2.11534099999999974928e-03,5.73569999722222150688e-06);
INSERT INTO "answers" VALUES('gitea','1/2','qwen3:4b-instruct','few-shot-3',3.0,0.005384784,1.50703266097222199023e-05);
CREATE TABLE calls (
    tracker TEXT NOT NULL,
    issue   TEXT NOT NULL,
    author  TEXT NOT NULL,
    at      BIGINT NOT NULL
);
INSERT INTO "calls" VALUES('gitea','1/1','id-maintainer',1803891604000000000);
INSERT INTO "calls" VALUES('gitea','1/2','id-maintainer',1803891628000000000);
CREATE TABLE commands (
    tracker TEXT NOT NULL,
    issue   TEXT NOT NULL,
    note    TEXT NOT NULL,
    body    TEXT NOT NULL,
    outcome TEXT NOT NULL,  -- empty until it has run
    PRIMARY KEY (tracker, issue, note)
);
INSERT INTO "commands" VALUES('gitea','1/1','2','{"action":"set","argument":"8","note_id":"2","by":{"ID":"id-maintainer","Login":"maintainer"},"at":"2027-03-01T09:00:16.000001Z","rights":"editor"}','ran');
CREATE TABLE counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO "counters" VALUES('examples',3);
CREATE TABLE examples (
    tracker   TEXT NOT NULL,
    id        TEXT NOT NULL,
    project   TEXT NOT NULL,
    seq       BIGINT NOT NULL,
    issue_key TEXT NOT NULL,
    url       TEXT NOT NULL,
    created   BIGINT NOT NULL DEFAULT 0,  -- as in the body
    body      TEXT NOT NULL, hidden BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (tracker, id)
);
INSERT INTO "examples" VALUES('gitea','1/1','1',3,'acme/shop#1','https://tracker.invalid/issues/1/1',1803891604000001000,'{"story":{"title":"Export orders as CSV","description":"Accounting wants a monthly file with one row per order.","acceptance_criteria":""},"points":8,"created":"2027-03-01T09:00:04.000001Z","anchored":true}',0);
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2026-12-29 05:13:09');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2026-12-29 05:13:09');
INSERT INTO "goose_db_version" VALUES(3,2,1,'2026-12-29 05:13:09');
INSERT INTO "goose_db_version" VALUES(4,3,1,'2026-12-29 05:13:09');
CREATE TABLE "issues" (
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
INSERT INTO "issues" VALUES('gitea','1/1','1',1,1803891616000007000,0,0,'',0,'{"ledger":{"read":"2027-03-01T09:00:16.000005Z","read_then":1,"own":[{"slot":"gco2","value":"under-0.01"},{"slot":"points","value":"8"}],"team":{"mark":{"slot":"points","value":"8"},"source":"command"},"changed":"2027-03-01T09:00:16.000001Z","labels":{"2":{"slot":"gco2","value":"under-0.01"},"4":{"slot":"points","value":"8"}}},"known":true,"revealed":true,"score":{"points":3,"confidence":"low"},"revision":2,"posted":2,"note_id":"1","last_command":"2027-03-01T09:00:16.000001Z"}','{"latest":{"predicted_sp":3,"confidence":"low","latency_s":0.0021153409999999997,"emissions_gco2":0.0000057356999972222215,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"few-shot-3","model_sp":3,"fingerprint":"da20b4ecae6c996ad93ecede6d5b36f5","untried":true,"reasoning":"It touches the export code."},"shown":{"predicted_sp":3,"confidence":"low","latency_s":0.0021153409999999997,"emissions_gco2":0.0000057356999972222215,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"few-shot-3","model_sp":3,"fingerprint":"da20b4ecae6c996ad93ecede6d5b36f5","untried":true,"reasoning":"It touches the export code."}}','REINTUEC4BSHC5BIJE52JFJNBO','acme/shop#1','Export orders as CSV','https://tracker.invalid/issues/1/1','Sprint 1','1',1803891604000001000,0,0,0,0,0,3.0,'low',0,0,0,'','',8.0,0.0,8.0,1803891616000001000,'corrected');
INSERT INTO "issues" VALUES('gitea','1/2','1',1,1803891640000001000,0,0,'',0,'{"ledger":{"read":"2027-03-01T09:00:40Z","read_then":1,"own":[{"slot":"gco2","value":"under-0.01"},{"slot":"points","value":"8"}],"off":{"confidence":"2027-03-01T09:00:40Z"},"labels":{"2":{"slot":"gco2","value":"under-0.01"},"4":{"slot":"points","value":"8"}}},"known":true,"revealed":true,"revision":1,"posted":1,"note_id":"3"}','{"latest":{"predicted_sp":8,"confidence":"low","latency_s":0.005384784,"emissions_gco2":0.00001507032660972222,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"few-shot-3","model_sp":3,"fingerprint":"813e994233eaa9d8a0e9af6753715b10","untried":true,"reasoning":"It touches the export code.","distribution":{"1":0.0202,"2":0.0367,"3":0.0846,"5":0.1624,"8":0.6733,"13":0.0148,"21":0.008},"basis":{"usual":8,"worded":8,"voted":8,"examples":1,"trials":0,"model_trials":0,"model_share":0.39489778049477897},"cites":["gitea:1/1"],"record":{"issues":0,"error":0,"median_error":0,"within_step":0,"answered":1,"corrected":1}},"shown":{"predicted_sp":8,"confidence":"low","latency_s":0.005384784,"emissions_gco2":0.00001507032660972222,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"few-shot-3","model_sp":3,"fingerprint":"813e994233eaa9d8a0e9af6753715b10","untried":true,"reasoning":"It touches the export code.","distribution":{"1":0.0202,"2":0.0367,"3":0.0846,"5":0.1624,"8":0.6733,"13":0.0148,"21":0.008},"basis":{"usual":8,"worded":8,"voted":8,"examples":1,"trials":0,"model_trials":0,"model_share":0.39489778049477897},"cites":["gitea:1/1"],"record":{"issues":0,"error":0,"median_error":0,"within_step":0,"answered":1,"corrected":1}}}','EITGT6ZWSSK5AUB72TIUCCRVR3','acme/shop#2','Export refunds as CSV','https://tracker.invalid/issues/1/2','','',1803891628000000000,0,0,0,0,0,8.0,'low',0,0,0,'','{"1":0.0202,"2":0.0367,"3":0.0846,"5":0.1624,"8":0.6733,"13":0.0148,"21":0.008}',0.0,0.0,8.0,0,'untouched');
CREATE TABLE links (
    id      TEXT NOT NULL PRIMARY KEY,
    hash    TEXT NOT NULL UNIQUE,  -- the SHA-256 of its secret
    tracker TEXT NOT NULL,
    project TEXT NOT NULL,
    role    TEXT NOT NULL,
    created BIGINT NOT NULL,
    expires BIGINT NOT NULL
);
INSERT INTO "links" VALUES('mhallyvw','84a5636e3cdeff31077e3af7a05cb2ca299fdc05f224c271c2ae5975b0032b54','gitea','1','vote',1803891648000000000,4957491648000000000);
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
INSERT INTO "milestones" VALUES('gitea','1','1','Sprint 1','https://tracker.invalid/milestones/1',1803891604000000000,0,1805101200000000000,0,0);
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
    failed_at BIGINT NOT NULL DEFAULT 0, created BIGINT NOT NULL DEFAULT 0, internal BOOLEAN NOT NULL DEFAULT FALSE, former_names TEXT NOT NULL DEFAULT '', lost_since BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (tracker, id)
);
INSERT INTO "projects" VALUES('gitea','1','acme/shop',1,1803891600000000000,1803891600000000000,1803891940000000000,1803891520000001000,1803891640000001000,1803891760000000000,1803891600000000000,2.08060266069444414088e-05,2.08060266069444414088e-05,2,'',1803891640000000000,1803891600000000000,0,'[]',0);
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO "river_migration" VALUES('main',1,'2026-12-29 05:13:09');
INSERT INTO "river_migration" VALUES('main',2,'2026-12-29 05:13:09');
INSERT INTO "river_migration" VALUES('main',3,'2026-12-29 05:13:09');
INSERT INTO "river_migration" VALUES('main',4,'2026-12-29 05:13:09');
INSERT INTO "river_migration" VALUES('main',5,'2026-12-29 05:13:09');
INSERT INTO "river_migration" VALUES('main',6,'2026-12-29 05:13:09');
INSERT INTO "river_migration" VALUES('main',7,'2026-12-29 05:13:09');
INSERT INTO "river_migration" VALUES('main',8,'2026-12-29 05:13:09');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO "river_notification" VALUES(1,'2026-12-29 05:13:09.442','{"queue": "issues"}','river_insert');
INSERT INTO "river_notification" VALUES(2,'2026-12-29 05:13:09.502','{"queue": "issues"}','river_insert');
INSERT INTO "river_notification" VALUES(3,'2026-12-29 05:13:09.520','{"queue": "issues"}','river_insert');
INSERT INTO "river_notification" VALUES(4,'2026-12-29 05:13:09.526','{"queue": "commands"}','river_insert');
INSERT INTO "river_notification" VALUES(5,'2026-12-29 05:13:09.590','{"queue": "commands"}','river_insert');
INSERT INTO "river_notification" VALUES(6,'2026-12-29 05:13:09.615','{"queue": "issues"}','river_insert');
INSERT INTO "river_notification" VALUES(7,'2026-12-29 05:13:09.669','{"queue": "issues"}','river_insert');
INSERT INTO "river_notification" VALUES(8,'2026-12-29 05:13:09.685','{"queue": "issues"}','river_insert');
INSERT INTO "river_notification" VALUES(9,'2026-12-29 05:13:09.697','{"queue": "issues"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE rooms (
    id      TEXT NOT NULL PRIMARY KEY,
    tracker TEXT NOT NULL,
    project TEXT NOT NULL,
    created BIGINT NOT NULL,
    version BIGINT NOT NULL,  -- counts the changes to body
    body    TEXT NOT NULL
);
INSERT INTO "rooms" VALUES('4yevbjddepjm','gitea','1',1803891648000000000,1,'{"title":"Sprint 1","current":0,"items":[{"issue":"1/2","key":"acme/shop#2","seen":2,"round":1,"votes":[{"voter":"v1","name":"lead","points":5}],"revealed":true,"blind":5,"skipped":true,"result":{"points":5,"by":"lead","at":"2027-03-01T09:00:00Z","handed":true}}]}');
CREATE TABLE sessions (
    hash    TEXT NOT NULL PRIMARY KEY,
    body    TEXT NOT NULL,
    expires BIGINT NOT NULL
);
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
CREATE UNIQUE INDEX examples_by_seq ON examples (seq);
CREATE INDEX examples_by_key ON examples (tracker, project, issue_key);
CREATE INDEX examples_by_age ON examples (tracker, project, created, seq) WHERE body <> '';
CREATE INDEX calls_by_issue ON calls (tracker, issue);
CREATE INDEX calls_by_author ON calls (tracker, author);
CREATE INDEX calls_by_time ON calls (at);
CREATE INDEX visits_waiting ON visits (tracker, project, lane) WHERE lane > 0;
CREATE INDEX visits_by_time ON visits (wake_at);
CREATE INDEX issues_by_project ON issues (tracker, project, listed);
CREATE INDEX issues_by_standing ON issues (tracker, project, standing, bot_points, team_points, blind_vote) WHERE standing <> '';
CREATE INDEX issues_by_answer ON issues (tracker, project, team_set_at) WHERE standing <> '' AND team_points > 0;
CREATE INDEX issues_by_milestone ON issues (tracker, project, milestone_id) WHERE milestone_id <> '';
CREATE INDEX issues_by_closing ON issues (tracker, project, closed_at, team_points, tracker_points, dropped, removed, unsized, missing_since)
    WHERE closed_at > 0;
CREATE INDEX issues_open ON issues (tracker, project, created) WHERE NOT closed AND title <> '';
CREATE INDEX issues_failed ON issues (tracker, project, failure, failed_at, issue_key) WHERE failure <> '';
CREATE INDEX issues_missing ON issues (missing_since) WHERE missing_since > 0;
CREATE INDEX issues_with_placeholder ON issues (tracker, project) WHERE placeholder_by <> '';
CREATE INDEX rooms_by_project ON rooms (tracker, project, created);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',4);
INSERT INTO "sqlite_sequence" VALUES('river_job',9);
INSERT INTO "sqlite_sequence" VALUES('river_notification',9);
COMMIT;
