-- +goose Up
-- The latest review that each version was owed. Its outcome is stored as a scan.
CREATE TABLE model_reviews (
    version_id bigint PRIMARY KEY REFERENCES versions,
    -- The rules' scan that the model is asked about.
    scan_id    bigint NOT NULL REFERENCES scans,
    state      text NOT NULL CHECK (state IN ('pending', 'complete', 'failed')),
    progress   json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX model_reviews_pending ON model_reviews (version_id) WHERE state = 'pending';

CREATE TABLE model_answers (
    -- A digest of the endpoint, the model, the prompt's version and the content.
    key        text PRIMARY KEY,
    answer     json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX model_answers_created ON model_answers (created_at);

CREATE TABLE model_usage (
    day      date PRIMARY KEY,
    -- Includes what is reserved for the requests in flight.
    tokens   bigint NOT NULL,
    requests integer NOT NULL DEFAULT 0
);
