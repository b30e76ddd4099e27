name: skillvet
description: Scan AI-agent skills for malicious behaviour and missing safeguards.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: Folders to search for skills, one on each line.
    default: .
  fail-on:
    description: Fail from this verdict (review, block) or severity (critical to info) up, or never.
    default: review
  policy:
    description: A policy file, in YAML or JSON.
    default: ""
  baseline:
    description: A baseline of accepted findings, from `skillvet scan --write-baseline`.
    default: ""

outputs:
  sarif-file:
    description: The SARIF report, for code scanning.
    value: ${{ steps.scan.outputs.sarif-file }}
  markdown-file:
    description: The Markdown report, for a pull request comment.
    value: ${{ steps.scan.outputs.markdown-file }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build skillvet
      shell: bash
      # Windows starts a scan process only from a file that ends in .exe.
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/skillvet$(go env GOEXE)" ./cmd/skillvet

    - name: Scan skills
      id: scan
      shell: bash
      # Inputs go through variables, so that none is read as shell code.
      env:
        SCAN_PATHS: ${{ inputs.path }}
        SKILLVET_FAIL_ON: ${{ inputs.fail-on }}
        SKILLVET_POLICY: ${{ inputs.policy }}
        SKILLVET_BASELINE: ${{ inputs.baseline }}
      run: |
        paths=()
        while IFS= read -r line; do
          if [[ -n $line ]]; then paths+=("$line"); fi
        done <<<"$SCAN_PATHS"
        reports=$(mktemp -d "$RUNNER_TEMP/skillvet-reports.XXXXXX")
        status=0
        "$RUNNER_TEMP/skillvet" scan --recursive --color always \
          --sarif-file "$reports/skillvet.sarif" --markdown-file "$reports/skillvet.md" -- "${paths[@]}" || status=$?
        if [[ -f $reports/skillvet.md ]]; then
          cat "$reports/skillvet.md" >>"$GITHUB_STEP_SUMMARY"
          printf '%s\n' "sarif-file=$reports/skillvet.sarif" "markdown-file=$reports/skillvet.md" >>"$GITHUB_OUTPUT"
        fi
        exit "$status"
