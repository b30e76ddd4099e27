-- +goose Up
-- OSV's latest answer about each package.
CREATE TABLE osv_answers (
    -- The ecosystem, the name and the version, if there is one.
    query      text PRIMARY KEY,
    advisories text[] NOT NULL,
    checked_at timestamptz NOT NULL
);

CREATE TABLE osv_records (
    id       text PRIMARY KEY,
    -- As OSV spells it. A record is fetched again when this changes.
    modified text NOT NULL,
    body     json NOT NULL
);

-- How asking OSV about each version last went.
CREATE TABLE dependency_checks (
    version_id bigint PRIMARY KEY REFERENCES versions,
    -- The age of the oldest answer in the last attempt that did not fail.
    checked_at timestamptz,
    failure    text NOT NULL,
    -- Null if it has no package to ask about.
    due_at     timestamptz
);
