-- +goose Up
-- An endpoint gets comment events only if it has asked for them.
ALTER TABLE webhook_endpoints ADD COLUMN comments boolean NOT NULL DEFAULT false;
