version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    lll: {line-length: 120, tab-width: 4}
    errcheck:
      # Output to a terminal, and the closing of what was only read, have nowhere to report a failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close, (io.ReadCloser).Close, (*os.File).Close]
  exclusions:
    generated: strict
    rules:
      # The frozen programs stay as they were written.
      - {path: internal/compat/, linters: [lll]}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
