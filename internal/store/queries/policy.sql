-- name: CurrentPolicyID :one
SELECT coalesce(max(id), 0)::bigint FROM policies;

-- name: GetPolicy :one
SELECT body FROM policies WHERE id = $1;

-- name: InsertPolicy :one
INSERT INTO policies (body, created_by, reason) VALUES ($1, $2, $3) RETURNING id;

-- name: LockPolicies :exec
SELECT pg_advisory_xact_lock('policies'::regclass::oid::bigint);

-- name: ListPolicies :many
SELECT * FROM policies WHERE id < @before ORDER BY id DESC LIMIT @page_size;

-- name: ListFindingGrades :many
SELECT DISTINCT rule, category, severity, confidence, model FROM findings;

-- name: ListVersionsWithGrades :many
SELECT v.* FROM versions v
WHERE v.id < @before AND v.scan_id IS NOT NULL AND (@every::boolean OR EXISTS (
    SELECT 1 FROM findings f
    WHERE f.scan_id = v.scan_id
      AND (f.rule || ' ' || f.severity || ' ' || f.confidence = ANY (@grades::text[]) OR f.also_rules && @also_rules::text[]))
  OR @failed_reviews::boolean AND EXISTS (SELECT 1 FROM model_reviews m WHERE m.version_id = v.id AND m.state = 'failed'))
ORDER BY v.id DESC LIMIT @page_size;

-- name: StartSweep :one
INSERT INTO sweeps (kind, rule_set, started_by, last_version_id, total)
SELECT @kind::text, @rule_set::text, @started_by::text, coalesce(max(id), 0), count(*) FROM versions
ON CONFLICT DO NOTHING
RETURNING *;

-- name: CancelSweep :one
UPDATE sweeps SET cancelled = true, finished_at = now() WHERE kind = $1 AND finished_at IS NULL RETURNING *;

-- name: FinishSweep :exec
UPDATE sweeps SET finished_at = now() WHERE id = $1 AND finished_at IS NULL;

-- name: AdvanceSweep :exec
UPDATE sweeps SET done_version_id = @version_id, done = least(done + 1, total),
    changed = changed + @changed, failed = failed + @failed
WHERE id = @id AND done_version_id < @version_id;

-- name: GetSweep :one
SELECT * FROM sweeps WHERE id = $1;

-- name: ListSweeps :many
SELECT * FROM sweeps ORDER BY id DESC LIMIT 10;

-- name: NextVersion :one
SELECT * FROM versions WHERE id > @after AND id <= @last ORDER BY id LIMIT 1;
