-- +goose Up
-- A revision rises with each change, so that a write from an old page can be refused.
ALTER TABLE users ADD COLUMN revision integer NOT NULL DEFAULT 1;
ALTER TABLE publishers ADD COLUMN revision integer NOT NULL DEFAULT 1;
ALTER TABLE webhook_endpoints ADD COLUMN revision integer NOT NULL DEFAULT 1;

ALTER TABLE policies ADD COLUMN reason text NOT NULL DEFAULT '';

-- The further rules that were folded into a finding. A policy grades it by those too.
ALTER TABLE findings ADD COLUMN also_rules text[] NOT NULL DEFAULT '{}';

-- Why an approved version is in the queue. It was not recorded before.
ALTER TABLE versions ADD COLUMN flag_reason text NOT NULL DEFAULT '';
UPDATE versions SET flag_reason = 'Flagged since approval' WHERE flagged;

-- Finds the copies whose holds a decision changes.
CREATE INDEX versions_undecided ON versions (content_digest)
    WHERE NOT by_moderator AND status IN ('held', 'rejected');

-- created_by is the maker as the audit log names them, which is where older rows get it.
ALTER TABLE api_tokens ADD COLUMN created_by text NOT NULL DEFAULT '';
UPDATE api_tokens t SET created_by = a.actor
FROM audit_log a WHERE a.action = 'token.created' AND a.target = 'token ' || t.name || ' #' || t.id;

ALTER TABLE invitations
    ADD COLUMN created_by       text NOT NULL DEFAULT '',
    -- Both are null if the service or the admin token made it.
    ADD COLUMN creator_id       bigint REFERENCES users,
    ADD COLUMN creator_token_id bigint REFERENCES api_tokens;
-- An address may have several invitations. Each was logged seven days before it expires.
UPDATE invitations i SET created_by = coalesce((
    SELECT a.actor FROM audit_log a WHERE a.action = 'invitation.created' AND a.target = i.email
    ORDER BY abs(extract(epoch FROM a.created_at + interval '168 hours' - i.expires_at)) LIMIT 1), '');
UPDATE invitations i SET creator_id = u.id
FROM users u WHERE starts_with(i.created_by || ' ', u.email || ' #' || u.id || ' ');
UPDATE invitations i SET creator_token_id = t.id
FROM api_tokens t WHERE t.user_id = i.creator_id AND i.created_by LIKE '% with token % #' || t.id;

-- An invitation works only while its maker could still make it.
CREATE VIEW open_invitations AS
SELECT i.id FROM invitations i
LEFT JOIN users u ON u.id = i.creator_id
LEFT JOIN api_tokens t ON t.id = i.creator_token_id
WHERE i.expires_at > now() AND t.revoked_at IS NULL AND (u.id IS NULL OR u.role = 'admin' AND u.disabled_at IS NULL);
