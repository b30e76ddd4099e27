-- +goose Up
-- An imported version's created_at may be its original date. This is when it arrived.
ALTER TABLE versions ADD COLUMN imported_at timestamptz;

-- An import's backlog does not count against its publishers' live uploads.
CREATE INDEX versions_pending_live ON versions (publisher) WHERE status = 'pending' AND imported_at IS NULL;

-- The first decision on an imported version is delivered after all else that is due.
ALTER TABLE deliveries ADD COLUMN imported boolean NOT NULL DEFAULT false;
CREATE INDEX deliveries_turn ON deliveries (endpoint_id, imported, due_at, id) WHERE state = 'pending';
