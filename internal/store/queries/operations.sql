-- name: CountBacklog :one
SELECT (SELECT count(*) FROM versions WHERE status = 'pending') AS pending,
       (SELECT count(*) FROM versions WHERE queued_at IS NOT NULL) AS queued,
       (SELECT count(*) FROM deliveries WHERE state = 'pending' AND attempts > 0) AS failing,
       (SELECT count(*) FROM deliveries d JOIN events e ON e.id = d.event_id
        WHERE d.state = 'failed' AND e.version_id IS NOT NULL) AS failed,
       (SELECT coalesce(extract(epoch FROM now() - min(d.queued_at)), 0)
        FROM deliveries d JOIN webhook_endpoints e ON e.id = d.endpoint_id
        WHERE d.state = 'pending' AND e.disabled_at IS NULL)::float8 AS oldest_delivery,
       (SELECT count(*) FROM webhook_endpoints WHERE disabled_at IS NOT NULL) AS disabled,
       (SELECT coalesce(sum(tokens), 0) FROM model_usage WHERE day = (now() AT TIME ZONE 'UTC')::date)::bigint AS tokens;

-- name: PutPublicURL :exec
INSERT INTO site (public_url) VALUES ($1) ON CONFLICT (single) DO UPDATE SET public_url = excluded.public_url;

-- name: GetPublicURL :one
SELECT public_url FROM site;

-- name: DeleteOldArchives :execrows
-- An upload of the same bytes renews created_at under the row's lock, so it cannot lose its archive.
DELETE FROM archives WHERE digest IN (
    SELECT a.digest FROM archives a
    WHERE a.created_at < @cutoff AND NOT EXISTS (
        SELECT 1 FROM versions v
        WHERE v.digest = a.digest AND (
            v.status = 'pending' OR v.rescanning OR v.queued_at IS NOT NULL
            OR EXISTS (SELECT 1 FROM model_reviews m WHERE m.version_id = v.id AND m.state = 'pending')
            OR v.status = 'approved' AND NOT EXISTS (
                SELECT 1 FROM versions newer
                WHERE newer.skill_id = v.skill_id AND newer.id > v.id AND newer.created_at >= v.created_at
                  AND newer.status = 'approved')))
    LIMIT @batch FOR UPDATE OF a SKIP LOCKED);
