name: bpc
description: Check, test or compare mlua-swarm Blueprints, and annotate the pull request with each mistake.
branding:
  icon: check-circle
  color: blue

inputs:
  command:
    description: One of `check`, `test` and `diff`.
    default: check
  paths:
    description: Files and folders to check, test or compare, one a line.
    default: .
  args:
    description: More flags for the command, separated by spaces or lines, such as `--strict --engine 0.26`.
    default: ""

runs:
  using: composite
  steps:
    # There is no actions/setup-go, which would change PATH and GOTOOLCHAIN for the caller's later steps.
    # The inputs go through the environment, so that the shell never reads them as code.
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        BPC_COMMAND: ${{ inputs.command }}
        BPC_PATHS: ${{ inputs.paths }}
        BPC_ARGS: ${{ inputs.args }}
