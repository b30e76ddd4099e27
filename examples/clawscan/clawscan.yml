version: 1

profiles:
  skillvet:
    scanners:
      - id: skillvet
        command: skillvet scan --format json --all-files --fail-on review -- {{target}}
        targets: [skill]
        gate:
          rules:
            - id: skillvet-block
              path: verdict
              equals: block
              action: block
            # Change this to warn only if a person reads ClawScan's warnings.
            - id: skillvet-review
              path: verdict
              equals: review
              action: block
          # The skill could not be read.
          blockOnExitCode: 2
