# goreleaser release --snapshot --clean
version: 2
project_name: bpc

builds:
  - &build
    id: bpc
    binary: bpc
    main: ./cmd/bpc
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/bpc/bpc/internal/version.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: bp-lsp
    binary: bp-lsp
    main: ./cmd/bp-lsp
  - <<: *build
    id: bp-mcp
    binary: bp-mcp
    main: ./cmd/bp-mcp

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, ARCHITECTURE.md, CHANGELOG.md, docs, examples, editors/helix, editors/neovim]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
