name: skilltriage
description: Audits a repository's agent skills, and keeps one triaged comment on each pull request.
branding:
  icon: shield
  color: green

inputs:
  github-token:
    description: The token for fetching commits, commenting and uploading SARIF.
    default: ${{ github.token }}
  path:
    description: The folder to audit, or several on lines of their own.
    default: .
  fail-on:
    description: The least tier of a new finding that fails the step (must, should or never).
    default: must
  org-config:
    description: A config that the repository's own can tighten and cannot loosen, as a file or as OWNER/REPO/PATH@REF.
    default: ""
  org-config-token:
    description: A token that can read that repository, if github-token cannot.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  suggest:
    description: Whether to post mechanical fixes as review suggestions.
    default: "false"
  sarif-file:
    description: Where to write SARIF, relative to the workspace.
    default: skilltriage.sarif
  sarif-tool:
    description: The tool's name in the SARIF, after which code scanning names its own check.
    default: skilltriage
  upload-sarif:
    description: Whether to upload the SARIF to code scanning.
    default: "true"
  online:
    description: Whether to check that the URLs in skills still answer.
    default: "false"
  category:
    description: A name that keeps the comments and SARIF of matrix jobs apart.
    default: ""
  judge:
    description: >-
      A model that reads what changed too, as anthropic:MODEL or openai:MODEL, or with the action in `judge` as copilot,
      claude or codex. The files are sent to its server.
    default: ""
  judge-api-key:
    description: The key to that model's API. Without one, the report says that nothing was judged.
    default: ""
  judge-base-url:
    description: The address of that API, if it is not the usual one.
    default: ""
  judge-budget:
    description: The most tokens to send to the judge in one run.
    default: "1000000"
  judge-answer-tokens:
    description: The most tokens in one answer of an API.
    default: "16000"
  judge-token-parameter:
    description: The name under which the server takes that limit, if not the API's usual one.
    default: ""
  judge-quick:
    description: Whether to judge only the files that the offline rules flag.
    default: "false"
  judge-cache:
    description: A folder in the workspace in which to keep the judge's answers, for actions/cache to restore.
    default: ""
  judge-may-lower:
    description: Whether the judge may make a COULD of a SHOULD that it finds benign.
    default: "false"

outputs:
  verdict:
    description: The first line of the report.
  must:
    description: The number of new MUST items.
  should:
    description: The number of new SHOULD items.
  sarif-file:
    description: The SARIF, as a path from the workspace.

runs:
  using: docker
  image: Dockerfile
  args: [action]
