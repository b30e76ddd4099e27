-- name: PutStepFindings :exec
INSERT INTO step_findings (version_id, step, findings) VALUES ($1, $2, $3)
ON CONFLICT (version_id, step) DO UPDATE SET findings = excluded.findings;

-- name: DeleteStepFindings :exec
DELETE FROM step_findings WHERE version_id = $1 AND step = $2;

-- name: GetSteps :one
SELECT (SELECT coalesce(max(revision), 0) FROM threat_entries)::bigint AS list_revision,
       ARRAY(SELECT s.findings::text FROM step_findings s WHERE s.version_id = $1 ORDER BY s.step)::text[] AS findings;

-- name: IndexVersion :exec
-- The lock is for AwaitIndexing.
WITH inventory AS (
    INSERT INTO inventories (version_id, sketch, body) VALUES (@version_id, @sketch, @body)
    ON CONFLICT (version_id) DO UPDATE SET sketch = excluded.sketch, body = excluded.body
), keys AS (
    INSERT INTO indicators (kind, value, version_id)
    SELECT unnest(@kinds::text[]), unnest(@vals::text[]), @version_id
    ON CONFLICT DO NOTHING
), bands AS (
    INSERT INTO sketch_bands (band, skill_id, version_id)
    SELECT unnest(@bands::bigint[]), @skill_id::bigint, @version_id
    ON CONFLICT (band, skill_id) DO UPDATE SET version_id = excluded.version_id WHERE excluded.version_id < sketch_bands.version_id
)
SELECT pg_advisory_xact_lock_shared(hashtextextended('skillvet indexing', 0));

-- name: AwaitIndexing :exec
-- Waits for each transaction that has indexed a version, since it may have read an older threat list.
SELECT pg_advisory_xact_lock(hashtextextended('skillvet indexing', 0));

-- name: GetInventory :one
SELECT body FROM inventories WHERE version_id = $1;

-- name: GetSketch :one
SELECT sketch FROM inventories WHERE version_id = $1;

-- name: ListBacklog :many
SELECT * FROM versions
WHERE id IN (SELECT b.version_id FROM backlog b WHERE b.task = @task AND b.version_id > @after ORDER BY b.version_id LIMIT 50)
ORDER BY id;

-- name: LeaveBacklog :execrows
DELETE FROM backlog WHERE task = $1 AND version_id = $2;

-- name: CountOwed :one
SELECT count(*) FROM backlog WHERE task = $1;

-- name: QueueUnindexed :execrows
INSERT INTO backlog (task, version_id)
SELECT 'index', v.id FROM versions v
WHERE v.scan_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM inventories i WHERE i.version_id = v.id)
ON CONFLICT DO NOTHING;

-- name: GetStepFindings :one
SELECT findings FROM step_findings WHERE version_id = $1 AND step = $2;
