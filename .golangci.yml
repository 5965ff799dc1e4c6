version: "2"

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      # A failed write shows when the stream is flushed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # The layers of ARCHITECTURE.md: none imports from a later one.
      rules:
        base:
          list-mode: lax
          files: ["**/diag/**", "**/internal/near/**", "**/internal/version/**", "**/internal/pace/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
        syntax:
          list-mode: lax
          files: ["**/internal/syntax/**", "**/internal/source/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
        schema:
          list-mode: lax
          files: ["**/schema/**", "**/internal/shape/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
            - github.com/bpc/bpc/schema
            - github.com/bpc/bpc/internal/shape
        model:
          list-mode: lax
          files: ["**/blueprint/**", "**/internal/phrase/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
            - github.com/bpc/bpc/schema
            - github.com/bpc/bpc/internal/shape
            - github.com/bpc/bpc/blueprint
            - github.com/bpc/bpc/internal/phrase
        decode:
          list-mode: lax
          files: ["**/internal/link/**", "**/internal/decode/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
            - github.com/bpc/bpc/schema
            - github.com/bpc/bpc/internal/shape
            - github.com/bpc/bpc/blueprint
            - github.com/bpc/bpc/internal/phrase
            - github.com/bpc/bpc/internal/link
            - github.com/bpc/bpc/internal/decode
        analysis:
          list-mode: lax
          files: ["**/analysis/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
            - github.com/bpc/bpc/schema
            - github.com/bpc/bpc/internal/shape
            - github.com/bpc/bpc/blueprint
            - github.com/bpc/bpc/internal/phrase
            - github.com/bpc/bpc/internal/link
            - github.com/bpc/bpc/internal/decode
            - github.com/bpc/bpc/analysis
        rules:
          list-mode: lax
          files: ["**/internal/rules/**", "**/internal/simulate/**", "**/internal/graph/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
            - github.com/bpc/bpc/schema
            - github.com/bpc/bpc/internal/shape
            - github.com/bpc/bpc/blueprint
            - github.com/bpc/bpc/internal/phrase
            - github.com/bpc/bpc/internal/link
            - github.com/bpc/bpc/internal/decode
            - github.com/bpc/bpc/analysis
            - github.com/bpc/bpc/internal/rules
            - github.com/bpc/bpc/internal/simulate
            - github.com/bpc/bpc/internal/graph
        compiler:
          list-mode: lax
          files: ["**/compiler/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
            - github.com/bpc/bpc/schema
            - github.com/bpc/bpc/internal/shape
            - github.com/bpc/bpc/blueprint
            - github.com/bpc/bpc/internal/phrase
            - github.com/bpc/bpc/internal/link
            - github.com/bpc/bpc/internal/decode
            - github.com/bpc/bpc/analysis
            - github.com/bpc/bpc/internal/rules
            - github.com/bpc/bpc/internal/simulate
            - github.com/bpc/bpc/internal/graph
            - github.com/bpc/bpc/compiler
        services:
          list-mode: lax
          files: ["**/internal/config/**", "**/internal/fix/**", "**/internal/report/**", "**/internal/ide/**", "!$test"]
          deny: [{pkg: github.com/bpc/bpc/, desc: it is in a later layer}]
          allow:
            - github.com/bpc/bpc/diag
            - github.com/bpc/bpc/internal/near
            - github.com/bpc/bpc/internal/version
            - github.com/bpc/bpc/internal/syntax
            - github.com/bpc/bpc/internal/source
            - github.com/bpc/bpc/schema
            - github.com/bpc/bpc/internal/shape
            - github.com/bpc/bpc/blueprint
            - github.com/bpc/bpc/internal/phrase
            - github.com/bpc/bpc/internal/link
            - github.com/bpc/bpc/internal/decode
            - github.com/bpc/bpc/analysis
            - github.com/bpc/bpc/internal/rules
            - github.com/bpc/bpc/internal/simulate
            - github.com/bpc/bpc/internal/graph
            - github.com/bpc/bpc/compiler
            - github.com/bpc/bpc/internal/config
            - github.com/bpc/bpc/internal/fix
            - github.com/bpc/bpc/internal/report
            - github.com/bpc/bpc/internal/ide
        protocol:
          list-mode: lax
          files: ["$all", "!**/internal/lsp/**", "!**/bench/**", "!$test"]
          deny:
            - {pkg: github.com/tliron/glsp, desc: only internal/lsp knows the protocol}
            - {pkg: github.com/sourcegraph/jsonrpc2, desc: only internal/lsp knows the protocol}
        yaml:
          list-mode: lax
          files: ["$all", "!**/internal/syntax/yaml/**", "!**/bench/**", "!$test"]
          deny: [{pkg: github.com/goccy/go-yaml, desc: "its values are not the engine's; use internal/syntax/yaml"}]
  exclusions:
    paths: [node_modules]

formatters:
  enable: [gofmt]
