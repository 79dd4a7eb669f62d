name: skilltriage with an agent as its judge
description: The same audit, run on the runner, where Copilot, Claude Code or Codex can judge the change.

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
    description: The client that reads what changed too (copilot, claude or codex), perhaps with :MODEL.
    default: copilot
  judge-token:
    description: For Claude Code, the token from `claude setup-token`. For Copilot, one to use in place of github-token.
    default: ""
  judge-version:
    description: The release of the client to install, if not the one that skilltriage was tried with.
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
    value: ${{ steps.audit.outputs.verdict }}
  must:
    description: The number of new MUST items.
    value: ${{ steps.audit.outputs.must }}
  should:
    description: The number of new SHOULD items.
    value: ${{ steps.audit.outputs.should }}
  sarif-file:
    description: The SARIF, as a path from the workspace.
    value: ${{ steps.audit.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # No token is in this step's environment, since npm runs the client's install script.
    - name: Install skilltriage and the client
      id: install
      shell: bash
      env:
        JUDGE: ${{ inputs.judge }}
        JUDGE_VERSION: ${{ inputs.judge-version }}
      run: '"$GITHUB_ACTION_PATH/set-up.sh"'
    - name: Audit
      id: audit
      shell: bash
      env:
        FOLDER: ${{ steps.install.outputs.folder }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ORG_CONFIG: ${{ inputs.org-config }}
        INPUT_ORG_CONFIG_TOKEN: ${{ inputs.org-config-token }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_SUGGEST: ${{ inputs.suggest }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_SARIF_TOOL: ${{ inputs.sarif-tool }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_CATEGORY: ${{ inputs.category }}
        INPUT_JUDGE: ${{ inputs.judge }}
        INPUT_JUDGE_TOKEN: ${{ inputs.judge-token }}
        INPUT_JUDGE_API_KEY: ${{ inputs.judge-api-key }}
        INPUT_JUDGE_BASE_URL: ${{ inputs.judge-base-url }}
        INPUT_JUDGE_BUDGET: ${{ inputs.judge-budget }}
        INPUT_JUDGE_ANSWER_TOKENS: ${{ inputs.judge-answer-tokens }}
        INPUT_JUDGE_TOKEN_PARAMETER: ${{ inputs.judge-token-parameter }}
        INPUT_JUDGE_QUICK: ${{ inputs.judge-quick }}
        INPUT_JUDGE_CACHE: ${{ inputs.judge-cache }}
        INPUT_JUDGE_MAY_LOWER: ${{ inputs.judge-may-lower }}
      run: PATH="$FOLDER/node_modules/.bin:$PATH" "$FOLDER/skilltriage" action
