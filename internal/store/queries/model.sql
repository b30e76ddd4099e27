-- name: OpenModelReview :exec
INSERT INTO model_reviews (version_id, scan_id, state, progress) VALUES ($1, $2, 'pending', '{}')
ON CONFLICT (version_id) DO UPDATE SET scan_id = excluded.scan_id, state = 'pending', progress = '{}', created_at = now();

-- name: GetPendingModelReview :one
SELECT * FROM model_reviews WHERE version_id = $1 AND state = 'pending';

-- name: SaveModelProgress :exec
UPDATE model_reviews SET progress = $3 WHERE version_id = $1 AND scan_id = $2 AND state = 'pending';

-- name: CloseModelReview :one
UPDATE model_reviews SET state = CASE WHEN @complete::boolean THEN 'complete' ELSE 'failed' END, progress = '{}'
WHERE version_id = @version_id AND scan_id = @scan_id AND state = 'pending'
RETURNING created_at;

-- name: GetModelAnswer :one
SELECT answer FROM model_answers WHERE key = $1;

-- name: PutModelAnswer :exec
INSERT INTO model_answers (key, answer) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: DeleteModelAnswers :exec
DELETE FROM model_answers WHERE created_at < $1;

-- name: ReserveModelTokens :execrows
INSERT INTO model_usage (day, tokens)
SELECT (@day::text)::date, @tokens::bigint WHERE @tokens::bigint <= @cap::bigint
ON CONFLICT (day) DO UPDATE SET tokens = model_usage.tokens + excluded.tokens
WHERE model_usage.tokens + excluded.tokens <= @cap::bigint;

-- name: SettleModelTokens :exec
UPDATE model_usage SET tokens = tokens + @change, requests = requests + 1
WHERE day = (@day::text)::date;
