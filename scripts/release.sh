#!/usr/bin/env bash
# What the release workflow does with git. It needs a clone with its history, at the commit that is
# built. Each step can be repeated from there.
#
# Usage: scripts/release.sh check      fail, with advice, if this commit cannot be released
#        scripts/release.sh tag IMAGE  commit what pin-image.sh changes, and push that as the tag
#        scripts/release.sh merge      make the tag an ancestor of the default branch
#   DEFAULT_BRANCH  the branch to release from (default: main)
set -euo pipefail
cd "$(dirname "$0")/.."

branch=${DEFAULT_BRANCH:-main}
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
tag=v$version
built=$(git rev-parse HEAD)
export {GIT_AUTHOR_NAME,GIT_COMMITTER_NAME}='github-actions[bot]'
export {GIT_AUTHOR_EMAIL,GIT_COMMITTER_EMAIL}='41898282+github-actions[bot]@users.noreply.github.com'

fail() {
  echo "::error::$*"
  exit 1
}

fetch() {
  git fetch --quiet --tags origin "+refs/heads/$branch:refs/remotes/origin/$branch"
}

check() {
  [ "${GITHUB_REF:-refs/heads/$branch}" = "refs/heads/$branch" ] || fail "Start the release from $branch."
  [[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-(alpha|beta|rc)\.[0-9]+)?$ ]] ||
    fail "Write the version as 1.2.3 or 1.2.3-rc.1 (or alpha, or beta), which both Cargo and pip can read."
  fetch
  if git show-ref --quiet --verify "refs/tags/$tag"; then
    [ "$(git rev-parse "refs/tags/$tag^")" = "$built" ] ||
      fail "$tag exists, and was built from another commit. Raise the version in Cargo.toml and Cargo.lock."
  elif ! git diff --quiet "$built" "refs/remotes/origin/$branch" -- .github/workflows; then
    fail "A workflow file has changed on $branch since this run started, so GitHub refuses this run's tag." \
      "A re-run would use the same commit. Start a new release, which can keep the version."
  fi
}

push_tag() {
  local date
  date=$(git show --no-patch --format=%cI)
  scripts/pin-image.sh "$1"
  git switch --quiet --detach
  # With a fixed date, a second attempt makes the same commit.
  GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date \
    git commit --quiet --message "Release $version" -- action.yml .pre-commit-hooks.yaml pyproject.toml
  if ! git push --quiet origin "HEAD:refs/tags/$tag"; then
    check
    fail "$tag could not be pushed. See that no rule protects it, then re-run the failed jobs."
  fi
}

# `pre-commit autoupdate` takes the nearest tag among the default branch's ancestors.
merge() {
  for _ in 1 2 3; do
    fetch
    git switch --quiet --detach "refs/remotes/origin/$branch"
    git merge --quiet --no-ff --strategy ours --message "Record release $version" "refs/tags/$tag"
    git push --quiet origin "HEAD:refs/heads/$branch" && return
  done
  fail "$tag is released, but $branch refused the merge that lets pre-commit autoupdate find it." \
    "On $branch, run: git pull --tags && git merge --no-ff --strategy ours $tag && git push"
}

case ${1:-} in
  check) check ;;
  tag) push_tag "${2:-}" ;;
  merge) merge ;;
  *)
    echo "usage: scripts/release.sh check | tag IMAGE | merge" >&2
    exit 2
    ;;
esac
