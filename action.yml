name: bpc
description: Check mlua-swarm Blueprints, and annotate the pull request with each mistake.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: .
  args:
    description: More flags for `bpc check`, separated by spaces or lines, such as `--strict --engine 0.26`.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    # The inputs go through the environment, so that the shell never reads them as code.
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        BPC_PATHS: ${{ inputs.paths }}
        BPC_ARGS: ${{ inputs.args }}
