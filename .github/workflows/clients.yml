name: Clients

# Asks the newest release of each client what it loads, and fails if an answer differs from the record.
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: clients-${{ github.ref }}

jobs:
  record:
    name: Ask ${{ matrix.client }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { client: claude-code, package: "@anthropic-ai/claude-code" }
          - { client: codex, package: "@openai/codex" }
          - { client: gemini, package: "@google/gemini-cli" }
          - { client: copilot, package: "@github/copilot" }
          - { client: opencode, package: opencode-ai }
    env:
      CLIENT: ${{ matrix.client }}
      PACKAGE: ${{ matrix.package }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install the newest release
        run: npm install --prefix "$RUNNER_TEMP/clients" node@22 "$PACKAGE@latest"
      # Ubuntu lets only root make a network of its own.
      - name: Make the record again
        run: >-
          sudo python3 -B -m bench.clients record --check --client "$CLIENT"
          --programs "$RUNNER_TEMP/clients/node_modules/.bin"
      - name: Keep the new record
        if: failure()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.client }}
          path: tests/fixtures/clients/${{ matrix.client }}.jsonl
