-- Times are in milliseconds since 1970.
CREATE TABLE toolc_job (
    id               TEXT PRIMARY KEY,
    -- Digests of who may see the job, and of whose share of the queue it takes.
    owner            TEXT NOT NULL,
    caller           TEXT NOT NULL,
    -- The tool's name, id, family and type, as JSON.
    tool             TEXT NOT NULL,
    state            TEXT NOT NULL,
    attempts         INTEGER NOT NULL DEFAULT 0,
    max_attempts     INTEGER NOT NULL,
    cancel_requested BOOLEAN NOT NULL DEFAULT FALSE,
    -- The id of the job's latest row in river_job.
    ticket           BIGINT NOT NULL,
    -- When the job counts as lost, unless its worker gives a sign of life first.
    lease_ends       BIGINT,
    -- When a job that has ended is removed, and when one that is queued gives up waiting.
    expires_at       BIGINT NOT NULL,
    key_name         TEXT,
    key_content      TEXT NOT NULL,
    retry_of         TEXT NOT NULL,
    retried_by       TEXT NOT NULL DEFAULT '',
    -- The events, each a line of JSON.
    history          TEXT NOT NULL,
    -- The result or the error, as JSON.
    ending           BYTEA
);
CREATE INDEX toolc_job_open ON toolc_job (caller, owner) WHERE state IN ('queued', 'running');
CREATE INDEX toolc_job_expiry ON toolc_job (expires_at);
CREATE UNIQUE INDEX toolc_job_key ON toolc_job (key_name) WHERE key_name IS NOT NULL;

-- The input stands apart because it may be large, and SQLite writes a whole row to change any of it.
CREATE TABLE toolc_job_input (
    id        TEXT PRIMARY KEY,
    -- The arguments as they were admitted and, if that differs, as the caller wrote them.
    arguments BYTEA NOT NULL,
    given     BYTEA,
    -- The uploads, and who made the call, as JSON.
    files     TEXT NOT NULL,
    origin    TEXT NOT NULL
);

-- A job whose files are being stored. If it is never accepted, this row leads to them.
CREATE TABLE toolc_job_draft (
    id         TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
