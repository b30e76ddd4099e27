-- +goose Up
-- These let the overview and a policy preview count without reading whole rows.
CREATE INDEX versions_status ON versions (status);
CREATE INDEX findings_grade ON findings (rule, category, severity, confidence, model);

-- Without pg_trgm, a search of the audit log gives the same answer more slowly.
-- +goose StatementBegin
DO $$
BEGIN
    CREATE EXTENSION IF NOT EXISTS pg_trgm;
    CREATE INDEX audit_log_words ON audit_log
        USING gin (lower(actor || ' ' || action || ' ' || target || ' ' || detail) gin_trgm_ops);
EXCEPTION WHEN undefined_file OR undefined_object OR feature_not_supported OR insufficient_privilege THEN
    RAISE WARNING 'the audit log has no search index: %', SQLERRM;
END
$$;
-- +goose StatementEnd
