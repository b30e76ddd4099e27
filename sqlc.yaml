version: "2"
sql:
  - engine: postgresql
    schema: migrations
    queries: internal/store/queries
    gen:
      go:
        package: store
        out: internal/store
        sql_package: pgx/v5
        emit_empty_slices: true
        emit_pointers_for_null_types: true
        query_parameter_limit: 3
        initialisms: [id, url, oidc, api]
        overrides:
          - db_type: timestamptz
            go_type: time.Time
          - db_type: timestamptz
            nullable: true
            go_type: {import: time, type: Time, pointer: true}
          - column: versions.status
            go_type: github.com/skillvet/skillvet/internal/vetting/lifecycle.Status
          - column: decisions.*_status
            go_type: github.com/skillvet/skillvet/internal/vetting/lifecycle.Status
          - column: decisions.cause
            go_type: github.com/skillvet/skillvet/internal/vetting/lifecycle.Cause
          - column: "*.verdict"
            go_type: github.com/skillvet/skillvet/scanner/report.Verdict
          - column: "*.severity"
            go_type: github.com/skillvet/skillvet/scanner/report.Severity
          - column: findings.confidence
            go_type: github.com/skillvet/skillvet/scanner/report.Confidence
          - column: findings.category
            go_type: github.com/skillvet/skillvet/scanner/report.Category
