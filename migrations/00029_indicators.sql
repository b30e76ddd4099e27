-- +goose Up
-- An amendment is an earlier scan with other findings from the steps after it.
ALTER TABLE scans
    ADD COLUMN amends bigint REFERENCES scans,
    ADD COLUMN cause  text NOT NULL DEFAULT '';

-- What each step last said of a version. Every later scan of it gets these findings.
CREATE TABLE step_findings (
    version_id bigint NOT NULL REFERENCES versions,
    step       text NOT NULL,
    findings   json NOT NULL,
    PRIMARY KEY (version_id, step)
);

-- What a version is compared by, so that no comparison needs its archive.
CREATE TABLE inventories (
    version_id bigint PRIMARY KEY REFERENCES versions,
    sketch     bytea NOT NULL,
    body       json NOT NULL
);

-- A URL, a range or a package is looked up as a span of bytes.
ALTER TABLE indicators ALTER COLUMN value TYPE text COLLATE "C";

-- Similar sketches share a band. A skill has each band once, with the first version that had it.
CREATE TABLE sketch_bands (
    band       bigint NOT NULL,
    skill_id   bigint NOT NULL,
    version_id bigint NOT NULL,
    PRIMARY KEY (band, skill_id)
);

-- The threat list. A removed entry stays, and can be restored.
CREATE TABLE threat_entries (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind       text NOT NULL,
    value      text NOT NULL,
    -- The value as the indicators table spells it.
    key        text NOT NULL,
    action     text NOT NULL CHECK (action IN ('block', 'review', 'trust')),
    reason     text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    removed_by text NOT NULL DEFAULT '',
    removed_at timestamptz,
    -- That of the whole list when the entry last changed. The highest is the list's own.
    revision   bigint NOT NULL
);
CREATE UNIQUE INDEX threat_entries_listed ON threat_entries (kind, key, action) WHERE removed_at IS NULL;
CREATE INDEX threat_entries_revision ON threat_entries (revision);

-- The versions that a job has yet to index, or to match with a changed list.
CREATE TABLE backlog (
    task       text NOT NULL CHECK (task IN ('index', 'match')),
    version_id bigint NOT NULL REFERENCES versions,
    PRIMARY KEY (task, version_id)
);
INSERT INTO backlog SELECT 'index', id FROM versions WHERE scan_id IS NOT NULL;
