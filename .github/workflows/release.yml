# Releases the version in Cargo.toml. It is started by hand and makes the tag itself, because the
# tagged action.yml must name the digest of an image that already exists. See docs/maintainers/releasing.md.
name: Release

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: release

env:
  DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
  SKILLTRIAGE_REPOSITORY: ${{ github.repository }}

defaults:
  run:
    shell: bash

jobs:
  plan:
    name: Read the version
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
    outputs:
      version: ${{ steps.read.outputs.version }}
      rust: ${{ steps.read.outputs.rust }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: read
        name: Refuse another branch, or a version that is already out
        run: |
          scripts/release.sh check
          field() { sed -n "s/^$1 = \"\(.*\)\"$/\1/p" Cargo.toml | head -n 1; }
          printf 'version=%s\nrust=%s\n' "$(field version)" "$(field rust-version)" >>"$GITHUB_OUTPUT"

  test:
    name: CI
    needs: plan
    permissions:
      contents: read
    uses: ./.github/workflows/ci.yml # zizmor: ignore[self-repository] actionlint refuses `$/`

  linux:
    name: Build the image for ${{ matrix.arch }}
    needs: plan
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: amd64, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, arch: arm64, target: aarch64-unknown-linux-musl }
    env:
      ARCH: ${{ matrix.arch }}
      TARGET: ${{ matrix.target }}
      VERSION: ${{ needs.plan.outputs.version }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build
        run: |
          docker build --tag "skilltriage:$ARCH" --build-arg SKILLTRIAGE_REPOSITORY \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" \
            --label "org.opencontainers.image.version=$VERSION" .
      - name: Audit the examples
        run: docker run --rm --volume "$PWD:/src:ro" --workdir /src "skilltriage:$ARCH" check --fail-on never examples
      - name: Pack the image, and the program in it
        run: |
          docker save "skilltriage:$ARCH" | gzip >"image-$ARCH.tar.gz"
          if [ "$(wc -c <"image-$ARCH.tar.gz")" -ge 25000000 ]; then
            echo "::error::The image must be under 25 MB compressed."
            exit 1
          fi
          docker cp "$(docker create "skilltriage:$ARCH"):/usr/local/bin/skilltriage" "$RUNNER_TEMP/skilltriage"
          scripts/package.sh "$RUNNER_TEMP/skilltriage" "$TARGET"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: image-${{ matrix.arch }}
          path: image-${{ matrix.arch }}.tar.gz
          if-no-files-found: error
          retention-days: 7
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: program-${{ matrix.target }}
          path: dist/*
          if-no-files-found: error
          retention-days: 7

  linux-wheels:
    name: Build the wheel for ${{ matrix.target }}
    needs: plan
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
    env:
      RUSTUP_TOOLCHAIN: ${{ needs.plan.outputs.rust }}
      TARGET: ${{ matrix.target }}
      # As in the Dockerfile.
      TARGET_CC: musl-gcc
      CFLAGS_aarch64_unknown_linux_musl: -mno-outline-atomics
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
          pipx install "$(grep -o 'maturin==[0-9.]*' pyproject.toml)"
          maturin build --profile dist --target "$TARGET" --compatibility manylinux_2_17 musllinux_1_1 --out wheels
          if [[ $TARGET == x86_64-* ]]; then maturin sdist --out wheels; fi
      - name: Run its hook with pre-commit
        run: |
          pipx install pre-commit==4.7.0
          scripts/try-wheel.sh wheels
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: wheel-${{ matrix.target }}
          path: wheels/*
          if-no-files-found: error
          retention-days: 7

  desktop:
    name: Build for ${{ matrix.target }}
    needs: plan
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      matrix:
        include:
          - { runner: macos-15, target: aarch64-apple-darwin, program: skilltriage }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, program: skilltriage }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, program: skilltriage.exe }
    env:
      PROGRAM: target/${{ matrix.target }}/dist/${{ matrix.program }}
      RUSTUP_TOOLCHAIN: ${{ needs.plan.outputs.rust }}
      TARGET: ${{ matrix.target }}
      # So that the program needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
          pipx install "$(grep -o 'maturin==[0-9.]*' pyproject.toml)"
          maturin build --profile dist --target "$TARGET" --out wheels
      - name: Audit the examples
        run: |
          "$PROGRAM" check --fail-on never examples
      - name: Pack
        run: scripts/package.sh "$PROGRAM" "$TARGET"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: program-${{ matrix.target }}
          path: dist/*
          if-no-files-found: error
          retention-days: 7
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: wheel-${{ matrix.target }}
          path: wheels/*
          if-no-files-found: error
          retention-days: 7

  # The jobs that can write compile nothing.
  tag:
    name: Push the image and the tag
    needs: [plan, test, linux, linux-wheels, desktop]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      attestations: write # the provenance
      contents: write # the tag
      id-token: write # signing the provenance
      packages: write # the image
    env:
      VERSION: ${{ needs.plan.outputs.version }}
    outputs:
      image: ${{ steps.image.outputs.name }}@${{ steps.image.outputs.digest }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: See that the tag can still be pushed
        run: scripts/release.sh check
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: image-*
          merge-multiple: true
          path: images
      - id: image
        name: Push the image
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name=ghcr.io/${GITHUB_REPOSITORY,,}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for arch in amd64 arm64; do
            docker load --input "images/image-$arch.tar.gz"
            docker tag "skilltriage:$arch" "$name:$VERSION-$arch"
            docker push "$name:$VERSION-$arch"
          done
          docker buildx imagetools create --tag "$name:$VERSION" "$name:$VERSION-amd64" "$name:$VERSION-arm64"
          digest=$(docker buildx imagetools inspect "$name:$VERSION" --format '{{json .Manifest}}' | jq -er .digest)
          docker logout ghcr.io
          printf 'name=%s\ndigest=%s\n' "$name" "$digest" >>"$GITHUB_OUTPUT"
      - name: Pull it without logging in, as a runner will
        env:
          IMAGE: ${{ steps.image.outputs.name }}@${{ steps.image.outputs.digest }}
        run: |
          if ! docker pull "$IMAGE"; then
            echo "::error::The image cannot be pulled anonymously. Make the package public, then re-run this job."
            exit 1
          fi
          docker run --rm "$IMAGE" --version
      - uses: actions/attest-build-provenance@a2bbfa25375fe432b6a289bc6b6cd05ecd0c4c32 # v4.1.0
        with:
          subject-name: ${{ steps.image.outputs.name }}
          subject-digest: ${{ steps.image.outputs.digest }}
      - name: Tag a commit that points at the image and the wheels
        env:
          GH_TOKEN: ${{ github.token }}
          IMAGE: ${{ steps.image.outputs.name }}@${{ steps.image.outputs.digest }}
        run: |
          gh auth setup-git
          scripts/release.sh tag "$IMAGE"

  pypi:
    name: Publish the wheels
    needs: tag
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: pypi
    permissions:
      id-token: write # trusted publishing
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: wheel-*
          merge-multiple: true
          path: wheels
      - name: Upload
        run: pipx run uv==0.13.15 publish --trusted-publishing always wheels/*

  release:
    name: Make the GitHub release
    needs: [plan, tag, pypi]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      attestations: write # the provenance
      contents: write # the release
      id-token: write # signing the provenance
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: "{program,wheel}-*"
          merge-multiple: true
          path: dist
      - name: Write the checksums
        working-directory: dist
        run: sha256sum skilltriage-* >SHA256SUMS
      - uses: actions/attest-build-provenance@a2bbfa25375fe432b6a289bc6b6cd05ecd0c4c32 # v4.1.0
        with:
          subject-checksums: dist/SHA256SUMS
      - name: Release
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          IMAGE: ${{ needs.tag.outputs.image }}
          VERSION: ${{ needs.plan.outputs.version }}
        run: |
          commit=$(gh api "repos/$GH_REPO/git/ref/tags/v$VERSION" --jq .object.sha)
          cat >"$RUNNER_TEMP/notes.md" <<NOTES
          - Action: \`uses: $GH_REPO@$commit # v$VERSION\`
          - Image: \`$IMAGE\`
          - Built from $GITHUB_SHA
          NOTES
          options=(--verify-tag --title "v$VERSION" --notes-file "$RUNNER_TEMP/notes.md" --generate-notes)
          [[ $VERSION != *-* ]] || options+=(--prerelease)
          gh release create "v$VERSION" "${options[@]}" dist/*

  merge:
    name: Let pre-commit find the tag
    needs: [plan, release]
    if: ${{ !contains(needs.plan.outputs.version, '-') }}
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: write # the merge
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Merge the tag, changing no file
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          scripts/release.sh merge
