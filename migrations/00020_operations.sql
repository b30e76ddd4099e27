-- +goose Up
-- Each worker process rewrites its row every few seconds.
CREATE TABLE workers (
    name       text PRIMARY KEY,
    -- The River jobs that it has in hand.
    job_ids    bigint[] NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at    timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX archives_created ON archives (created_at);

-- The address that the latest server announced, for the workers that were given none.
CREATE TABLE site (
    single     boolean PRIMARY KEY DEFAULT true CHECK (single),
    public_url text NOT NULL
);
