#!/usr/bin/env bash
# Builds the Dockerfile with buildah, checks the image's size, and runs it as GitHub's runner would
# on a depth-1 checkout of a pull request. It compiles a dist build, so .ci/run leaves it out.
#
# Usage: scripts/try-image.sh [OPTIONS FOR `buildah build`...]
#   RUST_IMAGE  the image to compile in (default: the Dockerfile's)
#   IMAGE       the name of the result (default: localhost/skilltriage)
#   SKIP_BUILD  if set, try IMAGE as it is
# Needs buildah, git and Python 3.10.
set -euo pipefail
cd "$(dirname "$0")/.."

image=${IMAGE:-localhost/skilltriage}
most_bytes=25000000
scratch=$(mktemp -d)
container=
trap 'rm -rf "$scratch"; [ -z "$container" ] || buildah rm "$container" >/dev/null' EXIT

if [ -z "${SKIP_BUILD:-}" ]; then
  buildah build ${RUST_IMAGE:+--build-arg "RUST_IMAGE=$RUST_IMAGE"} --tag "$image" "$@" .
fi

buildah push --quiet --disable-compression=false --compression-format gzip "$image" "oci:$scratch/image"
bytes=$(cat "$scratch"/image/blobs/sha256/* | wc -c)
echo "The image is $bytes bytes compressed."
if [ "$bytes" -ge "$most_bytes" ]; then
  echo "It must be under $most_bytes." >&2
  exit 1
fi

container=$(buildah from --pull-never "$image")
python3 scripts/try_action.py "$container"
