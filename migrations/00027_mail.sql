-- +goose Up
-- The kinds of mail that a person has switched off.
CREATE TABLE mail_settings (
    user_id  bigint PRIMARY KEY REFERENCES users,
    muted    text[] NOT NULL DEFAULT '{}',
    revision integer NOT NULL DEFAULT 1
);

-- The UTC days whose digest has been queued.
CREATE TABLE digest_days (day date PRIMARY KEY);

-- A mailed link has a secret of its own, made as it is sent, so that no secret waits in the database.
ALTER TABLE invitations ADD COLUMN mailed_hash bytea UNIQUE;

-- Null for a registry, a report link, and comments from before this column.
ALTER TABLE comments ADD COLUMN author_id bigint REFERENCES users;
