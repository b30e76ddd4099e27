-- +goose Up
-- The text hashes of a finding's other occurrences, which history also matches.
ALTER TABLE findings ADD COLUMN other_hashes text[] NOT NULL DEFAULT '{}';
