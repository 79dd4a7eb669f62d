#!/usr/bin/env bash
# Releases HEAD's files to a scratch repository, and uses the default hook from there as a user
# would: with the real pre-commit, and no Rust on the PATH.
#
# Usage: scripts/try-wheel.sh FOLDER, which holds this version's wheel for this machine
# Needs git and pre-commit, whose pip fetches setuptools.
set -euo pipefail

wheels=$(cd "${1:?usage: scripts/try-wheel.sh FOLDER}" && pwd)
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export DEFAULT_BRANCH=main PIP_FIND_LINKS=$wheels PRE_COMMIT_HOME=$scratch/cache
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export {GIT_AUTHOR_NAME,GIT_COMMITTER_NAME}=test {GIT_AUTHOR_EMAIL,GIT_COMMITTER_EMAIL}=test@example.invalid

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

git init --quiet --bare --initial-branch=main "$scratch/origin"
git init --quiet --initial-branch=main "$scratch/source"
git archive HEAD | tar -x -C "$scratch/source"
cd "$scratch/source"
git add --all
git commit --quiet --message "Add the source"
git remote add origin "$scratch/origin"
git push --quiet origin main
scripts/release.sh tag "registry.invalid/skilltriage@sha256:$(printf '%064d' 0)"
git switch --quiet main
scripts/release.sh merge
git diff --quiet main origin/main || fail "the merge changed the default branch's files"
tag=$(git tag)

mkdir "$scratch/bin"
for tool in basename bash dirname git pre-commit sed uname; do
  ln -s "$(command -v "$tool")" "$scratch/bin"
done
as_user() { PATH=$scratch/bin "$@"; }

git init --quiet --initial-branch=main "$scratch/user"
cd "$scratch/user"
cat >.pre-commit-config.yaml <<CONFIG
repos:
  - repo: $scratch/origin
    rev: v0.0.0
    hooks:
      - id: skilltriage
CONFIG
as_user pre-commit autoupdate
grep -qxF "    rev: $tag" .pre-commit-config.yaml || fail "autoupdate did not find $tag"
SECONDS=0
as_user pre-commit install --install-hooks
echo "The hook was installed in $SECONDS s."

mkdir -p skills/word-count/scripts
echo 'wc -w ./*.md' >skills/word-count/scripts/count.sh
cat >skills/word-count/SKILL.md <<'SKILL'
---
name: word-count
description: Counts the words in each Markdown file of a folder. Use when the user asks how long a draft is.
---

Run `sh scripts/count.sh` and show its table.
SKILL
git add --all
as_user git commit --quiet --message "Add a skill" || fail "a healthy skill was refused"
git rm --quiet skills/word-count/scripts/count.sh
report=$(as_user git commit --quiet --message "Delete its script" 2>&1) && fail "a broken skill was let in"
echo "$report"
[[ $report == *scripts/count.sh* ]] || fail "the report does not name the script"
echo "ok: autoupdate found $tag, whose hook passed a healthy skill and stopped a broken one"
