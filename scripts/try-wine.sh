#!/usr/bin/env bash
# Builds the program and its tests for Windows, and runs them under Wine with no network but loopback.
#
# Usage: scripts/try-wine.sh [FILTER...]
# Needs Debian's gcc-mingw-w64-x86-64, wine and iproute2, git, and `rustup target add x86_64-pc-windows-gnu`.
# TEST_PROGRAM names tests that are built already. SECONDS_ALLOWED limits each run of Wine.
set -euo pipefail
cd "$(dirname "$0")/.."

target=x86_64-pc-windows-gnu
built() {
  cargo test --locked --no-run --test it --target "$target" --message-format json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*it-[^"]*\)".*/\1/p'
}
export TEST_PROGRAM=${TEST_PROGRAM:-$(built)}
[ -f "$TEST_PROGRAM" ]
sarif=$(cargo metadata --locked --format-version 1 --filter-platform "$target" | grep -o '/[^"]*/serde-sarif-[0-9.]*/' | uniq)
export SARIF_SCHEMA=Z:${sarif}src/schema.json

if [ -z "${IS_OFFLINE:-}" ]; then
  IS_OFFLINE=1 exec unshare --net --map-root-user scripts/try-wine.sh "$@"
fi
ip link set lo up

export WINEPREFIX=${CARGO_TARGET_DIR:-$PWD/target}/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml="
scratch=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$scratch"' EXIT
[ -d "$WINEPREFIX" ] || timeout 600 wineboot --init
x86_64-w64-mingw32-gcc -shared scripts/wine/random.c -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
rustc --edition 2024 --target "$target" scripts/wine/git.rs -o "$scratch/git.exe"

# Usage: run TEMPORARY_FOLDER ARGUMENT...
run() {
  local folder=$1
  shift
  WINEPATH="Z:$scratch" timeout "${SECONDS_ALLOWED:-3600}" \
    wine cmd /c "set TEMP=$folder&& set TMP=$folder&& Z:${TEST_PROGRAM//\//\\} $*" </dev/null
}

code=0
# These need their home folder on another drive than Cargo's files.
run 'C:\windows\temp' windows:: || code=$?
# Linux's git must see the same paths as the rest.
run "Z:${scratch//\//\\}" --skip windows:: --skip property:: "$@" || code=$?
exit "$code"
