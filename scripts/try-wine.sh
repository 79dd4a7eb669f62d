#!/usr/bin/env bash
# Builds the program and its tests for Windows, and runs them under Wine with no network but loopback.
#
# Usage: scripts/try-wine.sh [FILTER...]
# Needs Debian's gcc-mingw-w64-x86-64, wine and iproute2, git, and `rustup target add x86_64-pc-windows-gnu`.
# TEST_PROGRAM names tests that are built already. SECONDS_ALLOWED limits each run of Wine.
set -euo pipefail
cd "$(dirname "$0")/.."

# The tests that fail only for what Wine lacks. They run on Windows itself.
needs_windows=(
  # Wine 8 cannot start a program in a folder on a share.
  windows::installed_takes_in_a_project_on_a_share
  # It does not know when a file was made.
  installed::dependencies::what_an_author_commits_or_ships_is_audited
  # It ignores a rename that changes only the letter case.
  installed::fix::the_files_own_name_is_mended_and_each_diff_is_shown
  installed::amendments::a_new_file_name_and_a_new_mode_are_no_drift
)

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
# The first is as long as the temporary folders of Windows and macOS. The second is on another file system.
scratch=$(mktemp -d -t skilltriage-under-wine-with-a-long-name.XXXXXXXXXX)
drive=$(mktemp -d -p /dev/shm)
trap 'wineserver --kill || true; rm -rf "$scratch" "$drive"' EXIT
[ -d "$WINEPREFIX" ] || { timeout 600 wineboot --init && wineserver --wait; }
x86_64-w64-mingw32-gcc -shared scripts/wine/random.c -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
rustc --edition 2024 --target "$target" scripts/wine/git.rs -o "$scratch/git.exe"
mkdir -p "$drive/temp" "$WINEPREFIX/dosdevices/unc/localhost"
ln -sfn "$drive" "$WINEPREFIX/dosdevices/t:"
# Windows shares each drive under such a name.
ln -sfn "$drive" "$WINEPREFIX/dosdevices/unc/localhost/T\$"
ln -sfn / "$WINEPREFIX/dosdevices/unc/localhost/Z\$"
# The tests start the program thousands of times. At each start Wine would look through every font, and would copy the
# whole program unless its parts lie on page boundaries.
export FONTCONFIG_FILE=$scratch/fonts.conf
echo '<fontconfig/>' >"$FONTCONFIG_FILE"
x86_64-w64-mingw32-objcopy --strip-all --file-alignment 4096 "${TEST_PROGRAM%/deps/*}/skilltriage.exe" "$scratch/aligned"
mv "$scratch/aligned" "${TEST_PROGRAM%/deps/*}/skilltriage.exe"
wineserver --persistent

# Usage: run TEMPORARY_FOLDER ARGUMENT...
run() {
  local folder=$1
  shift
  for name in TEMP TMP; do
    wine reg add 'HKCU\Environment' /v "$name" /d "$folder" /f >/dev/null
  done
  WINEPATH="Z:$scratch" timeout "${SECONDS_ALLOWED:-3600}" \
    wine "$TEST_PROGRAM" "$@" </dev/null
}

skips=()
for name in "${needs_windows[@]}"; do
  skips+=(--skip "$name")
done

code=0
# These need their home folder on another drive than Cargo's files.
if [ $# -eq 0 ] || [[ $* == *windows::* ]]; then
  run 'T:\temp' "${skips[@]}" windows:: || code=$?
fi
# Linux's git must see the same paths as the rest.
run "Z:${scratch//\//\\}" "${skips[@]}" --skip windows:: "$@" || code=$?
exit "$code"
