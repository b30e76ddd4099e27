-- name: InsertUser :one
INSERT INTO users (email, name, role, password_hash, oidc_issuer, oidc_subject)
VALUES ($1, $2, $3, $4, $5, $6) RETURNING *;

-- name: GetUser :one
SELECT * FROM users WHERE id = $1;

-- name: GetLocalUser :one
SELECT * FROM users WHERE lower(email) = lower(@email) AND oidc_subject IS NULL;

-- name: GetOIDCUser :one
SELECT * FROM users WHERE oidc_issuer = @issuer::text AND oidc_subject = @subject::text;

-- name: ListUsers :many
SELECT sqlc.embed(u), ARRAY(SELECT publisher FROM grants g WHERE g.user_id = u.id ORDER BY 1)::text[] AS publishers
FROM users u
WHERE u.id < @before AND strpos(lower(u.email || ' ' || u.name), lower(@search)) > 0
ORDER BY u.id DESC LIMIT @page_size;

-- name: LockAdmins :many
SELECT id FROM users WHERE role = 'admin' AND disabled_at IS NULL ORDER BY id FOR NO KEY UPDATE;

-- name: UpdateUser :exec
UPDATE users SET role = @role, disabled_at = CASE WHEN @disabled::boolean THEN coalesce(disabled_at, now()) END
WHERE id = @id;

-- name: ReviseUser :one
-- It also locks the row.
UPDATE users SET revision = revision + 1 WHERE id = $1 RETURNING *;

-- name: SetPassword :exec
UPDATE users SET password_hash = @password_hash::text WHERE id = @id;

-- name: ListGrants :many
SELECT publisher FROM grants WHERE user_id = $1 ORDER BY 1;

-- name: InsertGrant :exec
INSERT INTO grants (user_id, publisher) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: DeleteGrant :execrows
DELETE FROM grants WHERE user_id = $1 AND publisher = $2;

-- name: InsertSession :exec
INSERT INTO sessions (secret_hash, user_id, expires_at) VALUES ($1, $2, $3);

-- name: GetSessionUser :one
SELECT u.* FROM sessions s JOIN users u ON u.id = s.user_id WHERE s.secret_hash = $1 AND s.expires_at > now();

-- name: DeleteSession :exec
DELETE FROM sessions WHERE secret_hash = $1;

-- name: DeleteSessionsOf :exec
DELETE FROM sessions WHERE user_id = $1;

-- name: DeleteExpiredSessions :exec
DELETE FROM sessions WHERE expires_at <= now();

-- name: InsertInvitation :one
INSERT INTO invitations (secret_hash, email, role, publisher, user_id, expires_at, created_by, creator_id, creator_token_id)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *;

-- name: DeleteReplacedInvitations :execrows
DELETE FROM invitations WHERE email <> '' AND lower(email) = lower(@email);

-- name: DeleteInvitationsBy :execrows
DELETE FROM invitations WHERE creator_id = @user_id::bigint;

-- name: GetInvitation :one
SELECT * FROM invitations WHERE (secret_hash = $1 OR mailed_hash = $1) AND id IN (SELECT o.id FROM open_invitations o);

-- name: ListInvitations :many
SELECT * FROM invitations WHERE id IN (SELECT o.id FROM open_invitations o) AND email <> '' ORDER BY id DESC LIMIT 200;

-- name: TakeInvitation :one
DELETE FROM invitations WHERE id = $1 RETURNING *;

-- name: DeleteSetupInvitations :exec
DELETE FROM invitations WHERE email = '';

-- name: InsertToken :one
INSERT INTO api_tokens (secret_hash, name, user_id, scopes, publisher, expires_at, created_by)
VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *;

-- name: GetLiveToken :one
SELECT * FROM api_tokens
WHERE secret_hash = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now());

-- name: TouchToken :exec
UPDATE api_tokens SET last_used_at = now() WHERE id = $1;

-- name: ListTokens :many
SELECT sqlc.embed(t), coalesce(u.email, '')::text AS owner
FROM api_tokens t LEFT JOIN users u ON u.id = t.user_id
WHERE t.id < @before AND t.revoked_at IS NULL AND (@everyone::boolean OR t.user_id = @user_id::bigint)
ORDER BY t.id DESC LIMIT @page_size;

-- name: RevokeToken :one
UPDATE api_tokens SET revoked_at = now()
WHERE id = @id AND revoked_at IS NULL AND (@everyone::boolean OR user_id = @user_id::bigint)
RETURNING *;

-- name: DeleteResetLinksOf :exec
DELETE FROM invitations WHERE user_id = @user_id::bigint;
