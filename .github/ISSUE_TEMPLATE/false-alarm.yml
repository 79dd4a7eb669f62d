name: A false alarm
description: skilltriage reported something that is untrue, or gave it too high a tier.
labels: [false alarm]
body:
  - type: markdown
    attributes:
      value: >-
        You need not wait for a fix. `skilltriage accept ID --reason "..."` silences this one finding.
        This issue is public, so take out real keys and private addresses.
  - type: textarea
    id: finding
    attributes:
      label: The finding
      description: Paste the command and the whole finding, with its rule and the lines that it quotes.
      render: console
    validations:
      required: true
  - type: textarea
    id: input
    attributes:
      label: The files
      description: Give the smallest files that still show it, with their paths, or a link to a public commit.
    validations:
      required: true
  - type: textarea
    id: why
    attributes:
      label: Why it is wrong
      description: Say what the quoted lines really do. If it is about loading, name the client and its version.
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Version
      description: What `skilltriage --version` prints, and your operating system.
    validations:
      required: true
