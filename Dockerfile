# One static program on an empty file system. Nothing here needs BuildKit, since a runner builds
# this file with whatever Docker it has.
ARG RUST_IMAGE=docker.io/library/rust:1.95-slim-bookworm

FROM ${RUST_IMAGE} AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends make musl-tools \
    && rm -rf /var/lib/apt/lists/* \
    && rustup target add "$(uname -m)-unknown-linux-musl"
# On arm64, GCC's default atomics call helpers that a static musl link does not have.
ENV TARGET_CC=musl-gcc \
    CFLAGS_aarch64_unknown_linux_musl=-mno-outline-atomics
WORKDIR /build
COPY Cargo.toml Cargo.lock build.rs ./
COPY src src
# OWNER/NAME on GitHub, for the links to the manual and for what `init` writes.
ARG SKILLTRIAGE_REPOSITORY
RUN target="$(uname -m)-unknown-linux-musl" \
    && cargo build --profile dist --locked --bin skilltriage --target "$target" \
    && install -D "target/$target/dist/skilltriage" /image/usr/local/bin/skilltriage \
    && install -d -m 1777 /image/tmp

# No USER and no WORKDIR: the runner needs root to write its files, and chooses the folder itself.
FROM scratch
COPY --from=build /image/ /
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY LICENSE /usr/share/doc/skilltriage/LICENSE
LABEL org.opencontainers.image.title="skilltriage" \
    org.opencontainers.image.description="Audits agent skills and says only what a reviewer must look at" \
    org.opencontainers.image.licenses="MIT"
ENV PATH=/usr/local/bin
ENTRYPOINT ["/usr/local/bin/skilltriage"]
