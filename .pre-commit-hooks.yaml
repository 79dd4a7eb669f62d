# `always_run` catches a commit that only deletes, `types: []` lets links count, and
# `require_serial` keeps the files together, since they are how the hook tells a commit from
# `--all-files`.
- id: skilltriage
  name: skilltriage
  description: Audits what a commit changes about agent skills.
  language: rust
  entry: skilltriage hook
  types: []
  pass_filenames: true
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skilltriage-system
  name: skilltriage
  description: Audits what a commit changes about agent skills, with the skilltriage on PATH.
  language: system
  entry: skilltriage hook
  types: []
  pass_filenames: true
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skilltriage-docker
  name: skilltriage
  description: Audits what a commit changes about agent skills, in a container.
  language: docker
  entry: /usr/local/bin/skilltriage hook
  types: []
  pass_filenames: true
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
