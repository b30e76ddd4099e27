- id: skillvet
  name: skillvet
  description: Scan the AI-agent skills that a commit touches.
  entry: skillvet scan --enclosing
  language: golang
  require_serial: true

- id: skillvet-system
  name: skillvet
  description: The same, with the skillvet that is on PATH.
  entry: skillvet scan --enclosing
  language: system
  require_serial: true
