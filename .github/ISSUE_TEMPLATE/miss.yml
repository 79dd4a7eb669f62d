name: A miss
description: Something harmful or broken passed, or got too low a tier.
labels: [miss]
body:
  - type: markdown
    attributes:
      value: >-
        If a file was skipped without a word, or audited content controlled the audit, that is a vulnerability:
        report it in private, under this repository's Security tab. Do not attach working malware here.
        Replace its hosts with names under `.invalid`, and its keys with made-up ones.
  - type: textarea
    id: input
    attributes:
      label: The files
      description: Give the smallest files that show it, with their paths. For a change, give them before and after.
    validations:
      required: true
  - type: textarea
    id: harm
    attributes:
      label: What goes wrong
      description: Say what an agent would do with them, or which client fails to load them.
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: What skilltriage said
      description: Paste the command and its output. Add `--all-findings`, and say whether a judge was used.
      render: console
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Version
      description: What `skilltriage --version` prints, and your operating system.
    validations:
      required: true
