-- +goose Up
CREATE TABLE archives (
    digest     text PRIMARY KEY,
    data       bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
-- Most uploads are compressed already.
ALTER TABLE archives ALTER COLUMN data SET STORAGE EXTERNAL;

-- The newest row is in force. With none, the default policy is.
CREATE TABLE policies (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    body       json NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE skills (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    publisher         text NOT NULL REFERENCES publishers,
    name              text NOT NULL,
    latest_version_id bigint NOT NULL DEFAULT 0,
    UNIQUE (publisher, name)
);
CREATE INDEX skills_recent ON skills (latest_version_id);

-- Within a skill, IDs are in upload order. Names never change, so they are
-- repeated here and no list needs a join.
CREATE TABLE versions (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    skill_id         bigint NOT NULL REFERENCES skills,
    publisher        text NOT NULL,
    name             text NOT NULL,
    version          text NOT NULL,
    -- Not a foreign key: an old archive may be deleted while its version stays.
    digest           text NOT NULL,
    -- Covers the unpacked files, so it is the same however they were packed.
    content_digest   text NOT NULL,
    size             bigint NOT NULL,
    report_token     text NOT NULL UNIQUE,
    uploaded_by      text NOT NULL,
    uploader_id      bigint REFERENCES users,
    created_at       timestamptz NOT NULL DEFAULT now(),

    status           text NOT NULL DEFAULT 'pending'
                     CHECK (status IN ('pending', 'approved', 'held', 'rejected', 'revoked')),
    by_moderator     boolean NOT NULL DEFAULT false,
    status_at        timestamptz NOT NULL DEFAULT now(),
    -- Rises with each event, so that a registry can drop a late one.
    sequence         integer NOT NULL DEFAULT 0,
    -- Rises with each change that a moderator should see before deciding.
    revision         integer NOT NULL DEFAULT 1,
    rescanning       boolean NOT NULL DEFAULT false,

    -- The latest judgement, and what it rested on.
    scan_id          bigint,
    policy_id        bigint NOT NULL DEFAULT 0,
    waived           text[] NOT NULL DEFAULT '{}',
    verdict          text NOT NULL DEFAULT '',
    reasons          text[] NOT NULL DEFAULT '{}',
    holds            text[] NOT NULL DEFAULT '{}',
    -- These describe the findings that are not waived.
    headline         text NOT NULL DEFAULT '',
    severity         text NOT NULL DEFAULT '',
    categories       text[] NOT NULL DEFAULT '{}',
    errors           integer NOT NULL DEFAULT 0,
    warnings         integer NOT NULL DEFAULT 0,
    notes            integer NOT NULL DEFAULT 0,

    -- The scan in force at approval. Only a finding beyond it can revoke.
    approved_scan_id bigint,
    -- Approved, but with a finding that a moderator has yet to see.
    flagged          boolean NOT NULL DEFAULT false,
    disputed         boolean NOT NULL DEFAULT false,
    -- Lower is riskier.
    priority         integer NOT NULL DEFAULT 0,
    queued_at        timestamptz,

    UNIQUE (publisher, name, version),
    CHECK (status = 'pending' OR scan_id IS NOT NULL)
);
CREATE INDEX versions_skill ON versions (skill_id, id);
CREATE INDEX versions_digest ON versions (digest, id);
CREATE INDEX versions_pending ON versions (publisher, id) WHERE status = 'pending';
CREATE INDEX versions_rescanning ON versions (id) WHERE rescanning;
CREATE INDEX versions_queue ON versions (priority, queued_at, id) WHERE queued_at IS NOT NULL;
CREATE INDEX versions_barred ON versions (content_digest)
    WHERE by_moderator AND status IN ('rejected', 'revoked');
CREATE INDEX versions_created ON versions (created_at);

-- Text from uploads is kept as json, because jsonb cannot hold a NUL.
CREATE TABLE scans (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    version_id   bigint NOT NULL REFERENCES versions,
    rule_set     text NOT NULL,
    verdict      text NOT NULL,
    failure      text NOT NULL,
    found        integer NOT NULL,
    -- The report without its findings, coverage and verdict.
    summary      json NOT NULL,
    coverage     json NOT NULL,
    duration_ms  integer NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX scans_version ON scans (version_id, id);
ALTER TABLE versions ADD FOREIGN KEY (scan_id) REFERENCES scans;

-- Findings are stored as the scanner graded them, before any policy. History
-- and policy previews read the columns and leave the body alone.
CREATE TABLE findings (
    scan_id    bigint NOT NULL REFERENCES scans,
    ordinal    integer NOT NULL,
    -- Derived from the finding's identity, so a rescan keeps it.
    public_id  text NOT NULL,
    rule       text NOT NULL,
    category   text NOT NULL,
    severity   text NOT NULL,
    confidence text NOT NULL,
    model      text NOT NULL,
    path       text NOT NULL,
    subject    text NOT NULL,
    text_hash  text NOT NULL,
    evidence   text NOT NULL,
    body       json NOT NULL,
    PRIMARY KEY (scan_id, ordinal)
);

CREATE TABLE indicators (
    kind       text NOT NULL,
    value      text NOT NULL,
    version_id bigint NOT NULL REFERENCES versions,
    PRIMARY KEY (kind, value, version_id)
);

CREATE TABLE decisions (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    version_id  bigint NOT NULL REFERENCES versions,
    from_status text NOT NULL,
    to_status   text NOT NULL,
    cause       text NOT NULL,
    actor       text NOT NULL,
    reason      text NOT NULL,
    scan_id     bigint NOT NULL REFERENCES scans,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX decisions_version ON decisions (version_id, id);

CREATE TABLE waivers (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    skill_id      bigint NOT NULL REFERENCES skills,
    version_id    bigint NOT NULL REFERENCES versions,
    finding_id    text NOT NULL,
    rule          text NOT NULL,
    rule_revision integer NOT NULL,
    severity      text NOT NULL,
    path          text NOT NULL,
    subject       text NOT NULL,
    text_hash     text NOT NULL,
    evidence      text NOT NULL,
    reason        text NOT NULL,
    created_by    text NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now(),
    expires_at    timestamptz,
    -- Set on withdrawal, and once an expiry has been acted on.
    ended_at      timestamptz
);
CREATE INDEX waivers_skill ON waivers (skill_id);
CREATE INDEX waivers_expiring ON waivers (expires_at) WHERE ended_at IS NULL;

-- A thread without a finding is an appeal against the decision.
CREATE TABLE threads (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    version_id bigint NOT NULL REFERENCES versions,
    finding_id text NOT NULL,
    -- True while it waits for a moderator.
    open       boolean NOT NULL,
    UNIQUE (version_id, finding_id)
);

CREATE TABLE comments (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    thread_id    bigint NOT NULL REFERENCES threads,
    author       text NOT NULL,
    by_moderator boolean NOT NULL,
    body         text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX comments_thread ON comments (thread_id, id);

-- A sweep visits every version up to last_version_id, to scan it again or to
-- apply a new policy.
CREATE TABLE sweeps (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind            text NOT NULL CHECK (kind IN ('rescan', 'policy')),
    rule_set        text NOT NULL,
    started_by      text NOT NULL,
    last_version_id bigint NOT NULL,
    done_version_id bigint NOT NULL DEFAULT 0,
    total           integer NOT NULL,
    done            integer NOT NULL DEFAULT 0,
    changed         integer NOT NULL DEFAULT 0,
    failed          integer NOT NULL DEFAULT 0,
    cancelled       boolean NOT NULL DEFAULT false,
    created_at      timestamptz NOT NULL DEFAULT now(),
    finished_at     timestamptz
);
CREATE UNIQUE INDEX sweeps_running ON sweeps (kind) WHERE finished_at IS NULL;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON scans
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON findings
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON decisions
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
