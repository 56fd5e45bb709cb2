version: 2
project_name: heddle

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X heddle/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, docs/*]

checksum:
  name_template: checksums.txt

# CHANGELOG.md holds the changes, and the archives are published separately.
changelog:
  disable: true
release:
  disable: true
