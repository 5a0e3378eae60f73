-- A database of format 1, as the bot left it. Never edit this file.
BEGIN TRANSACTION;
CREATE TABLE calls (
    tracker TEXT NOT NULL,
    issue   TEXT NOT NULL,
    author  TEXT NOT NULL,
    at      BIGINT NOT NULL
);
INSERT INTO "calls" VALUES('gitea','1/1','2',1798204521857469251);
INSERT INTO "calls" VALUES('gitea','1/2','2',1798204523377486610);
CREATE TABLE commands (
    tracker TEXT NOT NULL,
    issue   TEXT NOT NULL,
    note    TEXT NOT NULL,
    body    TEXT NOT NULL,
    outcome TEXT NOT NULL,  -- empty until it has run
    PRIMARY KEY (tracker, issue, note)
);
INSERT INTO "commands" VALUES('gitea','1/1','5','{"action":"set","points":8,"note_id":"5","by":{"ID":"2","Login":"owner1"},"at":"2026-12-25T13:15:22.000000005Z","rights":"editor"}','ran');
CREATE TABLE counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO "counters" VALUES('ready',1798204521507623459);
INSERT INTO "counters" VALUES('examples',2);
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
INSERT INTO "examples" VALUES('gitea','1/1','1',2,'acme1/shop#1','http://127.0.0.1:31796/acme1/shop/issues/1',1798204521000000000,'{"story":{"title":"Export orders as CSV","description":"Accounting wants a monthly file with one row per order.","acceptance_criteria":""},"points":8,"created":"2026-12-25T13:15:21Z","model_points":3,"anchored":true}');
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2026-12-25 13:15:21');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2026-12-25 13:15:21');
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
INSERT INTO "issues" VALUES('gitea','1/1','1',7,7,1798204523187123275,3,4,0,'',0,0,1,0,0,'912bd948-8b03-4453-85ba-3a12c9fbddc0','',1798204523187123275,'{"ledger":{"read":"2026-12-25T13:15:22.000000007Z","read_then":1,"own":[{"slot":"confidence","value":"medium"},{"slot":"gco2","value":"under-0.01"},{"slot":"points","value":"8"}],"team":{"mark":{"slot":"points","value":"8"},"source":"command"},"changed":"2026-12-25T13:15:22.000000005Z"},"known":true,"revision":2,"posted":2,"note_id":"4","last_command":"2026-12-25T13:15:22.000000005Z","revealed":true,"score":{"points":3,"confidence":"medium"}}','{"latest":{"story_id":"gitea:1/1","title":"","predicted_sp":3,"confidence":"medium","fallback":false,"reasoning":"It touches the export code.","raw_response":"","latency_s":0.003479327,"emissions_gco2":0.00000897267302361111,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"cot","model_sp":3,"fingerprint":"da20b4ecae6c996ad93ecede6d5b36f5"},"shown":{"story_id":"gitea:1/1","title":"","predicted_sp":3,"confidence":"medium","fallback":false,"reasoning":"It touches the export code.","raw_response":"","latency_s":0.003479327,"emissions_gco2":0.00000897267302361111,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"cot","model_sp":3,"fingerprint":"da20b4ecae6c996ad93ecede6d5b36f5"}}','MPWT25PSJLOAVAZFRWU6FTHTU3','acme1/shop#1','Export orders as CSV','http://127.0.0.1:31796/acme1/shop/issues/1','',1798204521000000000,0,3,'medium',0,'',8.0,1798204522000000005,'corrected');
INSERT INTO "issues" VALUES('gitea','1/2','1',8,8,1798204524467600671,2,9,0,'',0,0,1,0,0,'2ae42cba-a5eb-4d5b-8e8b-500be209c221','',1798204524467600671,'{"ledger":{"read":"2026-12-25T13:15:23.000000012Z","read_then":1,"own":[{"slot":"gco2","value":"under-0.01"},{"slot":"points","value":"3"}],"off":{"confidence":"2026-12-25T13:15:23.000000012Z"}},"known":true,"revision":1,"posted":1,"note_id":"11","revealed":true}','{"latest":{"story_id":"gitea:1/2","title":"","predicted_sp":3,"confidence":"low","fallback":false,"reasoning":"It touches the export code.","raw_response":"","latency_s":0.038525478,"emissions_gco2":0.00010999337682083333,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"cot","distribution":{"1":0.067,"2":0.1568,"3":0.3728,"5":0.1568,"8":0.2041,"13":0.0296,"21":0.0129},"model_sp":3,"fingerprint":"e5c4d922cec0384fc784a664036211f1","cites":["gitea:1/1"]},"shown":{"story_id":"gitea:1/2","title":"","predicted_sp":3,"confidence":"low","fallback":false,"reasoning":"It touches the export code.","raw_response":"","latency_s":0.038525478,"emissions_gco2":0.00010999337682083333,"emissions_method":"modelled","model":"qwen3:4b-instruct","strategy":"cot","distribution":{"1":0.067,"2":0.1568,"3":0.3728,"5":0.1568,"8":0.2041,"13":0.0296,"21":0.0129},"model_sp":3,"fingerprint":"e5c4d922cec0384fc784a664036211f1","cites":["gitea:1/1"]}}','PAVTKFTO3UGSEBPJ3TJ45LRGS2','acme1/shop#2','Export invoices as CSV','http://127.0.0.1:31796/acme1/shop/issues/2','',1798204523000000000,0,3,'low',0,'{"1":0.067,"2":0.1568,"3":0.3728,"5":0.1568,"8":0.2041,"13":0.0296,"21":0.0129}',0.0,0,'untouched');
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
INSERT INTO "projects" VALUES('gitea','1','acme1/shop',1,1798204521000000000,1798204521628006761,1798204821807320528,1798204400861702192,1798204521000000000,1798204641807318956,1798204521669021158,1.18966049844444434662e-04,1.18966049844444434662e-04,2,'',1798204521807322552);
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
INSERT INTO "river_migration" VALUES('main',1,'2026-12-25 13:15:21');
INSERT INTO "river_migration" VALUES('main',2,'2026-12-25 13:15:21');
INSERT INTO "river_migration" VALUES('main',3,'2026-12-25 13:15:21');
INSERT INTO "river_migration" VALUES('main',4,'2026-12-25 13:15:21');
INSERT INTO "river_migration" VALUES('main',5,'2026-12-25 13:15:21');
INSERT INTO "river_migration" VALUES('main',6,'2026-12-25 13:15:21');
INSERT INTO "river_migration" VALUES('main',7,'2026-12-25 13:15:21');
INSERT INTO "river_migration" VALUES('main',8,'2026-12-25 13:15:21');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX issues_by_project ON issues (tracker, project);
CREATE INDEX issues_wanted ON issues (tracker, project, lane) WHERE wanted > done;
CREATE INDEX issues_to_redo ON issues (redo_at) WHERE redo_at > 0;
CREATE INDEX issues_by_standing ON issues (tracker, project, standing, bot_points, team_points) WHERE standing <> '';
CREATE INDEX issues_by_milestone ON issues (tracker, project, milestone, closed, created) WHERE milestone <> '';
CREATE INDEX issues_open ON issues (tracker, project, created) WHERE NOT closed AND title <> '';
CREATE INDEX issues_failed ON issues (tracker, project, failure, failed_at, issue_key) WHERE failure <> '';
CREATE UNIQUE INDEX examples_by_seq ON examples (seq);
CREATE INDEX examples_by_key ON examples (tracker, project, issue_key);
CREATE INDEX examples_by_age ON examples (tracker, project, created, seq) WHERE body <> '';
CREATE INDEX calls_by_issue ON calls (tracker, issue);
CREATE INDEX calls_by_author ON calls (tracker, author);
CREATE INDEX calls_by_time ON calls (at);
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
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',2);
INSERT INTO "sqlite_sequence" VALUES('river_job',9);
INSERT INTO "sqlite_sequence" VALUES('river_notification',9);
COMMIT;
