-- name: LockThreatList :exec
-- Makes revisions follow commit order.
LOCK TABLE threat_entries IN SHARE ROW EXCLUSIVE MODE;

-- name: ThreatListRevision :one
SELECT coalesce(max(revision), 0)::bigint FROM threat_entries;

-- name: InsertThreatEntries :many
INSERT INTO threat_entries (kind, value, key, action, reason, created_by, revision)
SELECT unnest(@kinds::text[]), unnest(@vals::text[]), unnest(@keys::text[]), unnest(@actions::text[]), unnest(@reasons::text[]),
       @created_by::text, @revision::bigint
RETURNING *;

-- name: GetThreatEntry :one
SELECT * FROM threat_entries WHERE id = $1;

-- name: SetThreatEntryRemoved :one
UPDATE threat_entries
SET removed_at = CASE WHEN @removed_by::text <> '' THEN now() END, removed_by = @removed_by, revision = @revision
WHERE id = @id
RETURNING *;

-- name: ListLiveThreatEntries :many
SELECT * FROM threat_entries WHERE removed_at IS NULL ORDER BY id;

-- name: ListChangedThreatEntries :many
SELECT * FROM threat_entries WHERE revision = $1;

-- name: ListThreatEntries :many
SELECT * FROM threat_entries
WHERE id < @before AND (removed_at IS NOT NULL) = @removed::boolean
  AND @kind::text IN ('', kind) AND @action::text IN ('', action)
  AND (lower(value || ' ' || reason || ' ' || created_by) LIKE ALL (@patterns::text[]) OR key = ANY (@keys::text[]))
ORDER BY id DESC LIMIT @page_size;

-- name: ListMatchingIDs :many
SELECT DISTINCT i.version_id
FROM (SELECT unnest(@kinds::text[]) AS kind, unnest(@starts::text[]) AS low, unnest(@ends::text[]) AS high) k
CROSS JOIN LATERAL (
    -- OFFSET keeps this one look-up in the index for each key.
    SELECT x.version_id FROM indicators x WHERE x.kind = k.kind AND x.value >= k.low AND x.value < k.high OFFSET 0
) i
ORDER BY i.version_id DESC;

-- name: QueueMatches :exec
INSERT INTO backlog (task, version_id) SELECT 'match', unnest(@ids::bigint[]) ON CONFLICT DO NOTHING;

-- name: ListVersionsByIDs :many
SELECT * FROM versions WHERE id = ANY (@ids::bigint[]) ORDER BY id DESC;

-- name: AnyOwnVersion :one
SELECT EXISTS (SELECT 1 FROM versions
               WHERE id = ANY (@ids::bigint[]) AND (publisher = ANY (@publishers::text[]) OR uploader_id = @user_id::bigint));

-- name: ListCopiesInSpan :many
SELECT * FROM versions WHERE id IN (
    SELECT DISTINCT i.version_id FROM indicators i
    WHERE i.kind = @kind AND i.value >= @low::text AND i.value < @high::text AND i.version_id < @before
    ORDER BY i.version_id DESC LIMIT @page_size)
ORDER BY id DESC;

-- name: ListLiveOfPublisher :many
-- A version that a step revoked is approved again when its finding goes, unless a moderator upholds the revocation.
SELECT * FROM versions
WHERE publisher = $1 AND (status = 'approved' OR status = 'revoked' AND NOT by_moderator)
ORDER BY id;

-- name: CountApprovedOfPublisher :one
SELECT count(*) FROM versions WHERE publisher = $1 AND status = 'approved';

-- name: ListAllVersions :many
SELECT * FROM versions
WHERE id < @before
  AND (@everyone::boolean OR publisher = ANY (@publishers::text[]))
  AND lower(publisher || '/' || name) LIKE ALL (@patterns::text[])
  AND (@status::text = '' OR status = @status)
ORDER BY id DESC LIMIT @page_size;
