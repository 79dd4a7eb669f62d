#!/usr/bin/env bash
# Puts skilltriage and the client that JUDGE names into a new folder under RUNNER_TEMP, and gives that as the step's
# output `folder`. It works there too, so that npm reads no settings from the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

# The releases that scripts/try_judges.py was last run with.
case ${JUDGE%%:*} in
  claude) package=@anthropic-ai/claude-code@${JUDGE_VERSION:-2.1.358} ;;
  codex) package=@openai/codex@${JUDGE_VERSION:-0.177.4} ;;
  copilot) package=@github/copilot@${JUDGE_VERSION:-1.0.102} ;;
  *) package= ;;
esac

folder=$(mktemp -d "$RUNNER_TEMP/skilltriage.XXXXXX")
cd "$folder"
if [ -n "$package" ]; then
  npm install --prefix "$folder" --no-audit --no-fund "$package"
fi

# The program is static, so it comes out of the very image that the container action runs.
image=$(sed -n 's|^  image: docker://||p' "$root/action.yml")
if [ -z "$image" ]; then
  image=$(docker build --quiet "$root")
fi
container=$(docker create "$image")
trap 'docker rm "$container" >/dev/null' EXIT
docker cp "$container:/usr/local/bin/skilltriage" "$folder/skilltriage"
echo "folder=$folder" >>"$GITHUB_OUTPUT"
