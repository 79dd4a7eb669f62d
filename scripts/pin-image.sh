#!/usr/bin/env bash
# Points action.yml and the hooks at the published image and wheels, so that nothing is compiled.
# The release workflow commits the result under the release's tag, and never to a branch.
#
# Usage: scripts/pin-image.sh NAME@sha256:DIGEST
set -euo pipefail
cd "$(dirname "$0")/.."

image=${1:-}
if [[ ! $image =~ ^[a-z0-9][a-z0-9./:_-]*@sha256:[0-9a-f]{64}$ ]]; then
  echo "usage: scripts/pin-image.sh NAME@sha256:DIGEST, in lower case" >&2
  exit 2
fi

# replace FILE OLD_LINE NEW_LINE
replace() {
  if [ "$(grep -cxF -- "$2" "$1")" != 1 ]; then
    echo "$1 must hold the line '$2' exactly once" >&2
    exit 1
  fi
  local text
  text=$(awk -v old="$2" -v new="$3" '{ print ($0 == old ? new : $0) }' "$1")
  printf '%s\n' "$text" >"$1"
}

replace action.yml "  image: Dockerfile" "  image: docker://$image"
replace .pre-commit-hooks.yaml "  language: docker" "  language: docker_image"
replace .pre-commit-hooks.yaml "  entry: /usr/local/bin/skilltriage hook" \
  "  entry: -e PRE_COMMIT_FROM_REF -e PRE_COMMIT_TO_REF $image hook"
replace .pre-commit-hooks.yaml "  language: rust" "  language: python"

# pre-commit installs the repository with pip, which this stub sends on to the wheel.
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
cat >pyproject.toml <<STUB
[build-system]
requires = ["setuptools>=61"]
build-backend = "setuptools.build_meta"

[project]
name = "skilltriage-hook"
version = "$version"
dependencies = ["skilltriage==$version"]

[tool.setuptools]
py-modules = []
STUB
