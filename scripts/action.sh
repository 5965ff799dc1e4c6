#!/usr/bin/env bash
# The GitHub Action: builds bpc from the action's own checkout, and runs it on the workspace.
# It leaves the job's Go, PATH and environment as they were.
set -euo pipefail

fail() {
  echo "::error title=bpc::$1"
  exit 2
}

case "$BPC_COMMAND" in
  check | test | diff) ;;
  *) fail "the input 'command' must be check, test or diff" ;;
esac

# From 1.21 on, Go fetches the release that go.mod asks for. Some runners have Go only in their tool cache.
go=""
for candidate in go "${RUNNER_TOOL_CACHE:-/nonexistent}"/go/*/*/bin/go; do
  version=$(GOTOOLCHAIN=local GOROOT="" "$candidate" version 2>/dev/null) || continue
  if [[ $version =~ go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 21)); then
    go=$candidate
    break
  fi
done
[ -n "$go" ] || fail "building bpc needs Go 1.21 or later: add actions/setup-go before this step"

# The job's own settings, such as another GOOS, are not meant for this build.
bin="$RUNNER_TEMP/bpc-bin"
GOTOOLCHAIN=auto GOROOT="" GOOS="" GOARCH="" GOFLAGS=-trimpath GOWORK=off CGO_ENABLED=0 GOBIN="$bin" \
  "$go" install -C "$GITHUB_ACTION_PATH" ./cmd/bpc

set -f # split the inputs, but expand no pattern in them
IFS=$' \t\r\n'
# shellcheck disable=SC2206
command=("$bin/bpc" "$BPC_COMMAND" --format github $BPC_ARGS)
IFS=$'\r\n'
# shellcheck disable=SC2206
paths=(-- $BPC_PATHS)
if [ "$BPC_COMMAND" = diff ]; then
  # The run below gives the exit code, and says what went wrong.
  "${command[@]}" --format markdown --output-file - "${paths[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
fi
exec "${command[@]}" "${paths[@]}"
