name: Vet skills
on: pull_request

permissions:
  contents: read
  pull-requests: write
  security-events: write

jobs:
  skillvet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - id: vet
        uses: skillvet/skillvet@main
        with:
          fail-on: review

      - if: ${{ !cancelled() && steps.vet.outputs.sarif-file }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.vet.outputs.sarif-file }}

      # A pull request from a fork gets a token that cannot comment.
      - if: ${{ !cancelled() && steps.vet.outputs.markdown-file && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          REPORT: ${{ steps.vet.outputs.markdown-file }}
        run: gh pr comment "$NUMBER" --body-file "$REPORT" --edit-last --create-if-none
