-- name: ListCloneCandidates :many
-- The oldest skills of each band, so that no number of copies crowds the original out.
-- Versions are in order of their dates, since an import can bring an original after its copy.
WITH hits AS (
    SELECT DISTINCT h.skill_id, h.version_id
    FROM (SELECT unnest(@bands::bigint[]) AS band) b
    CROSS JOIN LATERAL (SELECT s.skill_id, s.version_id FROM sketch_bands s WHERE s.band = b.band ORDER BY s.skill_id LIMIT @per_band) h
), candidates AS (
    SELECT hits.version_id FROM hits
    UNION
    SELECT latest.id
    FROM (SELECT hits.skill_id FROM hits UNION SELECT @skill_id::bigint) k
    CROSS JOIN LATERAL (SELECT l.id FROM versions l WHERE l.skill_id = k.skill_id AND (l.created_at, l.id) < (@before_at::timestamptz, @before_id::bigint) ORDER BY l.created_at DESC, l.id DESC LIMIT 3) latest
)
SELECT sqlc.embed(v), (SELECT i.sketch FROM inventories i WHERE i.version_id = v.id)::bytea AS sketch,
       EXISTS (SELECT 1 FROM step_findings f WHERE f.version_id = v.id AND f.step = 'clones') AS altered
FROM versions v
-- An array keeps this a look-up by key, however many rows the planner expects.
WHERE v.id = ANY (ARRAY(SELECT version_id FROM candidates)) AND (v.created_at, v.id) < (@before_at::timestamptz, @before_id::bigint)
ORDER BY v.created_at, v.id;

-- name: LockSites :exec
-- Uploads that share a site take turns, so that each counts those before it.
SELECT pg_advisory_xact_lock(k.id) FROM (SELECT DISTINCT hashtextextended('skillvet site ' || unnest(@sites::text[]), 0) AS id ORDER BY 1) k;

-- name: ListDownloaders :many
SELECT v.id, v.skill_id,
       EXISTS (SELECT 1 FROM step_findings f WHERE f.version_id = v.id AND f.step = 'bursts') AS reported
FROM indicators i
-- OFFSET 0 keeps this a look-up by key.
CROSS JOIN LATERAL (SELECT u.id, u.skill_id, u.created_at FROM versions u WHERE u.id = i.version_id OFFSET 0) v
WHERE i.kind = 'download' AND i.value = @site AND v.created_at > @since::timestamptz AND v.created_at < @until::timestamptz
ORDER BY i.version_id DESC LIMIT 200;

-- name: IsKnownSite :one
-- A subquery keeps this a look-up by key. A join can read every version for each of the site's users.
SELECT EXISTS (
    SELECT 1 FROM indicators i
    WHERE i.kind = 'site' AND i.value = @site
      AND (SELECT v.status = 'approved' AND NOT v.flagged AND (v.by_moderator OR v.created_at < @established::timestamptz)
           FROM versions v WHERE v.id = i.version_id));
