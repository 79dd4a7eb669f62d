name: Skills

on:
  pull_request:
  merge_group:
  push:
    branches: [BRANCH]

permissions: {}

jobs:
  audit:
    name: Audit agent files
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # the comment
      security-events: write # the SARIF
    steps:
      - uses: ACTION
        with:
          upload-sarif: ${{ github.event_name != 'merge_group' }}
          sarif-tool: skilltriage alerts
