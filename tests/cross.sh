#!/usr/bin/env bash
# What tests/windows and tests/arm64 share. They source this file.

fail() {
  echo "$0: $*" >&2
  exit 1
}

# need PROGRAM PACKAGE...: installs the Debian packages unless the program is there.
need() {
  command -v "$1" >/dev/null && return
  shift
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

# cross_test TARGET ARGUMENT...: runs `cargo test` for another target. Where rustup cannot add its
# standard library, that is built from source.
cross_test() {
  local target=$1
  shift
  if rustup target add "$target" 2>/dev/null; then
    cargo test --target "$target" "$@"
    return
  fi
  local prefix=$PWD/target/rust-src
  if [ ! -d "$prefix" ]; then
    command -v micromamba >/dev/null || fail "rustup cannot add $target, and there is no micromamba"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps \
      "rust-src=$(rustc --version | cut -d' ' -f2)"
  fi
  RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$prefix/lib/rustlib/src/rust/library \
    cargo test -Zbuild-std --target "$target" "$@"
}
