-- name: PutArchive :exec
-- Uploading the same bytes again starts their retention again.
INSERT INTO archives (digest, data) VALUES ($1, $2) ON CONFLICT (digest) DO UPDATE SET created_at = now();

-- name: GetArchive :one
SELECT data FROM archives WHERE digest = $1;

-- name: EnsureSkill :one
-- The update changes nothing, but takes the same lock as LockSkill.
INSERT INTO skills (publisher, name) VALUES ($1, $2)
ON CONFLICT (publisher, name) DO UPDATE SET latest_version_id = skills.latest_version_id
RETURNING id;

-- name: LockSkill :exec
SELECT 1 FROM skills WHERE id = $1 FOR NO KEY UPDATE;

-- name: GetSkill :one
SELECT * FROM skills WHERE publisher = $1 AND name = $2;

-- name: SetLatestVersion :exec
-- An import of an old version does not displace one that is known to be newer.
UPDATE skills s SET latest_version_id = @version_id WHERE s.id = @skill_id AND NOT EXISTS (
    SELECT 1 FROM versions l WHERE l.id = s.latest_version_id AND l.created_at > sqlc.narg(original_date)::timestamptz
      AND l.created_at IS DISTINCT FROM l.imported_at);

-- name: InsertVersion :one
INSERT INTO versions (skill_id, publisher, name, version, digest, content_digest, size,
                      report_token, uploaded_by, uploader_id, created_at, imported_at)
VALUES (@skill_id, @publisher, @name, @version, @digest, @content_digest, @size, @report_token, @uploaded_by, @uploader_id,
        coalesce(sqlc.narg(original_date)::timestamptz, now()), CASE WHEN @imported::boolean THEN now() END)
RETURNING *;

-- name: GetVersion :one
SELECT * FROM versions WHERE publisher = $1 AND name = $2 AND version = $3;

-- name: GetVersionByID :one
SELECT * FROM versions WHERE id = $1;

-- name: GetVersionByToken :one
SELECT * FROM versions WHERE report_token = $1;

-- name: SaveVersion :one
UPDATE versions SET
    status = @status, by_moderator = @by_moderator, status_at = @status_at,
    sequence = @sequence, revision = @revision, rescanning = @rescanning,
    scan_id = @scan_id, policy_id = @policy_id, waived = @waived, verdict = @verdict,
    reasons = @reasons, holds = @holds, headline = @headline, severity = @severity, categories = @categories,
    errors = @errors, warnings = @warnings, notes = @notes,
    approved_scan_id = @approved_scan_id, flagged = @flagged, flag_reason = @flag_reason, disputed = @disputed, priority = @priority,
    queued_at = CASE WHEN @queued::boolean THEN coalesce(queued_at, now()) END
WHERE id = @id
RETURNING *;

-- name: CountPending :one
SELECT count(*) FROM (SELECT 1 FROM versions WHERE publisher = $1 AND status = 'pending' AND imported_at IS NULL LIMIT 200) capped;

-- name: HasArchive :one
SELECT EXISTS (SELECT 1 FROM archives WHERE digest = $1);

-- name: AnyPending :one
SELECT EXISTS (SELECT 1 FROM versions WHERE status = 'pending');

-- name: EarlierPending :one
SELECT EXISTS (SELECT 1 FROM versions WHERE skill_id = $1 AND id < $2 AND status = 'pending');

-- name: FindHolds :one
-- A rejection holds the skill's later uploads until a moderator approves one.
-- Holding only the very next would let a second upload slip past. That approval
-- says nothing of the uploads before it, so they stay held.
SELECT
    EXISTS (SELECT 1 FROM publishers p WHERE p.name = @publisher AND p.suspended_at IS NOT NULL) AS suspended,
    EXISTS (SELECT 1 FROM versions c
            WHERE c.content_digest = @content_digest AND c.id <> @id
              AND c.by_moderator AND c.status IN ('rejected', 'revoked')) AS copies_barred,
    EXISTS (SELECT 1 FROM versions b
            WHERE b.skill_id = @skill_id AND b.id < @id
              AND b.by_moderator AND b.status IN ('rejected', 'revoked')
              AND NOT EXISTS (SELECT 1 FROM versions a
                              WHERE a.skill_id = b.skill_id AND a.id > b.id AND a.id < @id AND a.status_at > b.status_at
                                AND a.by_moderator AND a.status = 'approved')) AS follows_barred;

-- name: ListVersions :many
SELECT * FROM versions WHERE skill_id = @skill_id AND id < @before ORDER BY id DESC LIMIT @page_size;

-- name: LastApproved :one
SELECT * FROM versions WHERE skill_id = @skill_id AND id < @before AND status = 'approved'
ORDER BY id DESC LIMIT 1;

-- name: ListUndecided :many
-- The versions that can have a hold, or that show one. An empty publisher lists all.
SELECT * FROM versions
WHERE id > @after AND @publisher::text IN ('', publisher)
  AND (NOT by_moderator AND status IN ('held', 'rejected') OR holds <> '{}')
ORDER BY id LIMIT 500;

-- name: ListUndecidedRelatives :many
SELECT * FROM versions
WHERE NOT by_moderator AND status IN ('held', 'rejected') AND (skill_id = @skill_id OR content_digest = @content_digest)
ORDER BY id;

-- name: ListBarredCopies :many
SELECT * FROM versions
WHERE content_digest = @content_digest AND id <> @id AND by_moderator AND status IN ('rejected', 'revoked')
ORDER BY id LIMIT 10;

-- name: ListBarredOfSkill :many
SELECT * FROM versions
WHERE skill_id = @skill_id AND id <> @id AND by_moderator AND status IN ('rejected', 'revoked')
ORDER BY id DESC LIMIT 10;

-- name: ListSkills :many
-- Each skill is represented by its latest version.
SELECT v.* FROM skills s JOIN versions v ON v.id = s.latest_version_id
WHERE s.latest_version_id < @before
  AND (@everyone::boolean OR s.publisher = ANY (@publishers::text[]))
  AND lower(s.publisher || '/' || s.name) LIKE ALL (@patterns::text[])
  AND (@status::text = '' OR v.status = @status)
ORDER BY s.latest_version_id DESC LIMIT @page_size;

-- name: InsertDecision :one
INSERT INTO decisions (version_id, from_status, to_status, cause, actor, reason, scan_id)
VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id;

-- name: LastDecision :one
SELECT * FROM decisions WHERE version_id = $1 ORDER BY id DESC LIMIT 1;

-- name: ListDecisions :many
SELECT * FROM decisions WHERE version_id = $1 ORDER BY id;

-- name: Notify :exec
SELECT pg_notify(@channel::text, @payload::text);
