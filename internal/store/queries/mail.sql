-- name: GetMailSettings :one
SELECT * FROM mail_settings WHERE user_id = $1;

-- name: LockMailSettings :one
INSERT INTO mail_settings (user_id) VALUES ($1)
ON CONFLICT (user_id) DO UPDATE SET user_id = excluded.user_id RETURNING *;

-- name: SetMuted :one
UPDATE mail_settings SET muted = $2, revision = revision + 1 WHERE user_id = $1 RETURNING *;

-- name: ListReaders :many
-- Those who want a kind of mail: a publisher's accounts, or without one, the moderators.
SELECT u.id, u.email FROM users u
WHERE u.disabled_at IS NULL
  AND (u.id IN (SELECT g.user_id FROM grants g WHERE g.publisher = @publisher::text)
       OR @publisher::text = '' AND u.role IN ('moderator', 'admin'))
  AND NOT EXISTS (SELECT FROM mail_settings m WHERE m.user_id = u.id AND @kind::text = ANY (m.muted))
ORDER BY u.id;

-- name: GetDecision :one
SELECT sqlc.embed(d), sqlc.embed(v) FROM decisions d JOIN versions v ON v.id = d.version_id WHERE d.id = $1;

-- name: GetComment :one
SELECT sqlc.embed(c), t.finding_id, sqlc.embed(v)
FROM comments c JOIN threads t ON t.id = c.thread_id JOIN versions v ON v.id = t.version_id WHERE c.id = $1;

-- name: ListEarlierComments :many
SELECT author_id, by_moderator FROM comments WHERE thread_id = @thread_id AND id < @before ORDER BY id DESC;

-- name: ClaimDigestDay :execrows
INSERT INTO digest_days (day)
SELECT (now() AT TIME ZONE 'UTC')::date WHERE extract(hour FROM now() AT TIME ZONE 'UTC') >= @hour::integer
ON CONFLICT DO NOTHING;

-- name: CountQueue :one
SELECT count(*) AS waiting,
       count(*) FILTER (WHERE status = 'held') AS held,
       count(*) FILTER (WHERE flagged) AS flagged,
       count(*) FILTER (WHERE disputed) AS disputed,
       count(*) FILTER (WHERE queued_at > now() - interval '1 day') AS recent,
       coalesce(min(queued_at), now())::timestamptz AS oldest
FROM versions WHERE queued_at IS NOT NULL;

-- name: SetMailedHash :one
UPDATE invitations SET mailed_hash = @mailed_hash
WHERE invitations.id = @id AND invitations.id IN (SELECT o.id FROM open_invitations o) RETURNING *;

-- name: GetLastingResetLink :one
SELECT i.id FROM invitations i JOIN open_invitations o ON o.id = i.id
WHERE i.user_id = @user_id::bigint AND i.expires_at > @until LIMIT 1;

-- name: ListQueueHead :many
SELECT * FROM versions WHERE queued_at IS NOT NULL ORDER BY priority, queued_at, id LIMIT $1;
