version: "2"

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    misspell:
      ignore-rules: [requried] # the example of a misspelt keyword
    errcheck:
      # A failed write shows when the stream is flushed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # The layers of ARCHITECTURE.md, from the top. A rule denies its layer's packages to every file but
      # those of that layer and the ones above it. A new package goes into its layer's pattern and list.
      rules:
        doors:
          files: [$all, "!$test", &doors "!${base-path}/{cmd,bench,internal/{cli,lsp,mcp}}/**"]
          deny:
            - pkg: github.com/bpc/bpc/internal/cli
            - pkg: github.com/bpc/bpc/internal/lsp
            - pkg: github.com/bpc/bpc/internal/mcp
        features:
          files: [$all, "!$test", *doors,
            &features "!${base-path}/internal/{command,ide,suite,changes,explain,starter}/**"]
          deny:
            - pkg: github.com/bpc/bpc/internal/command
            - pkg: github.com/bpc/bpc/internal/ide
            - pkg: github.com/bpc/bpc/internal/suite
            - pkg: github.com/bpc/bpc/internal/changes
            - pkg: github.com/bpc/bpc/internal/explain
            - pkg: github.com/bpc/bpc/internal/starter
        project:
          files: [$all, "!$test", *doors, *features,
            &project "!${base-path}/internal/{project,fix,meaning,report,config,vfs,git}/**"]
          deny:
            - pkg: github.com/bpc/bpc/internal/project
            - pkg: github.com/bpc/bpc/internal/fix
            - pkg: github.com/bpc/bpc/internal/meaning
            - pkg: github.com/bpc/bpc/internal/report
            - pkg: github.com/bpc/bpc/internal/config
            - pkg: github.com/bpc/bpc/internal/vfs
            - pkg: github.com/bpc/bpc/internal/git
        compiler:
          files: [$all, "!$test", *doors, *features, *project,
            &compiler "!${base-path}/{compiler,internal/{testfile,graph}}/**"]
          deny:
            - pkg: github.com/bpc/bpc/compiler
            - pkg: github.com/bpc/bpc/internal/testfile
            - pkg: github.com/bpc/bpc/internal/graph
        rules:
          files: [$all, "!$test", *doors, *features, *project, *compiler,
            &rules "!${base-path}/internal/rules/**"]
          deny:
            - pkg: github.com/bpc/bpc/internal/rules
        facts:
          files: [$all, "!$test", *doors, *features, *project, *compiler, *rules,
            &facts "!${base-path}/{analysis,internal/{symbols,witness,symexec,symbolic,simulate}}/**"]
          deny:
            - pkg: github.com/bpc/bpc/analysis
            - pkg: github.com/bpc/bpc/internal/symbols
            - pkg: github.com/bpc/bpc/internal/witness
            - pkg: github.com/bpc/bpc/internal/symexec
            - pkg: github.com/bpc/bpc/internal/symbolic
            - pkg: github.com/bpc/bpc/internal/simulate
        decoding:
          files: [$all, "!$test", *doors, *features, *project, *compiler, *rules, *facts,
            &decoding "!${base-path}/internal/{decode,link}/**"]
          deny:
            - pkg: github.com/bpc/bpc/internal/decode
            - pkg: github.com/bpc/bpc/internal/link
        model:
          files: [$all, "!$test", *doors, *features, *project, *compiler, *rules, *facts, *decoding,
            &model "!${base-path}/{blueprint,schema,internal/{shape,prompt,phrase,condition,contract,types}}/**"]
          deny:
            - pkg: github.com/bpc/bpc/blueprint
            - pkg: github.com/bpc/bpc/schema
            - pkg: github.com/bpc/bpc/internal/shape
            - pkg: github.com/bpc/bpc/internal/prompt
            - pkg: github.com/bpc/bpc/internal/phrase
            - pkg: github.com/bpc/bpc/internal/condition
            - pkg: github.com/bpc/bpc/internal/contract
            - pkg: github.com/bpc/bpc/internal/types
        syntax:
          files: [$all, "!$test", *doors, *features, *project, *compiler, *rules, *facts, *decoding, *model,
            &syntax "!${base-path}/internal/{syntax,source,memfs}/**"]
          deny:
            - pkg: github.com/bpc/bpc/internal/syntax
            - pkg: github.com/bpc/bpc/internal/source
            - pkg: github.com/bpc/bpc/internal/memfs
        unknown-package: # may import nothing until it has a layer
          files: [$all, "!$test", *doors, *features, *project, *compiler, *rules, *facts, *decoding, *model, *syntax,
            "!${base-path}/{diag,internal/{near,version,pace,bdd,linear,corpus,testtree,workload}}/**"]
          allow: [nothing]
        protocol:
          files: [$all, "!$test", "!${base-path}/{internal/lsp,bench}/**"]
          deny:
            - {pkg: github.com/tliron/glsp, desc: only internal/lsp knows the protocol}
            - {pkg: github.com/sourcegraph/jsonrpc2, desc: only internal/lsp knows the protocol}
        mcp:
          files: [$all, "!$test", "!${base-path}/{internal/mcp,cmd/bp-mcp}/**"]
          deny:
            - {pkg: github.com/modelcontextprotocol, desc: only bp-mcp links the protocol}
            - {pkg: github.com/bpc/bpc/internal/mcp, desc: only bp-mcp links the protocol}
        yaml:
          files: [$all, "!$test", "!${base-path}/{internal/syntax/yaml,bench}/**"]
          deny: [{pkg: github.com/goccy/go-yaml, desc: "its values are not the engine's; use internal/syntax/yaml"}]
  exclusions:
    paths: [node_modules]

formatters:
  enable: [gofmt]
