#!/usr/bin/env bash
# The GitHub Action: builds bpc from the action's own checkout, and runs it on the workspace.
set -euo pipefail

bin="$RUNNER_TEMP/bpc-bin"
GOBIN="$bin" CGO_ENABLED=0 go install -C "$GITHUB_ACTION_PATH" ./cmd/bpc

set -f # split the inputs, but expand no pattern in them
# shellcheck disable=SC2206
command=("$bin/bpc" check --format github $BPC_ARGS --)
IFS=$'\r\n'
# shellcheck disable=SC2086
exec "${command[@]}" $BPC_PATHS
