#!/bin/sh
# Unpacks the arm64 builds of our libraries into build/sysroot-aarch64, for cmake/aarch64.cmake.
# They come from this machine's apt sources. It needs no root, and leaves the system's package lists alone.
set -eu

# CMake's files for fmt and pugixml insist on the shared libraries, although nothing links them.
packages='libasmjit-dev libcli11-dev libfmt-dev libgtest-dev libpugixml-dev libpugixml1v5 nlohmann-json3-dev'
sysroot=$(cd "$(dirname "$0")/.." && pwd)/build/sysroot-aarch64

[ "$(cat "$sysroot/packages" 2>/dev/null)" != "$packages" ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "The AArch64 cross build gets its libraries with apt-get, and there is none here." >&2
  exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
: >"$work/status"
# As root, apt downloads under another user's name.
if [ "$(id -u)" = 0 ]; then chown -R _apt "$work"; fi
cd "$work"

for_arm64() {
  program=$1
  shift
  "$program" -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::lists="$work/lists" \
    -o Dir::State::status="$work/status" -o Dir::Cache="$work/cache" "$@"
}

echo "Unpacking for arm64: $packages"
# A source that has no arm64 matters only if a package is missing afterwards.
for_arm64 apt-get update -qq || true
# The name of fmt's shared library changes with its version.
fmt=$(for_arm64 apt-cache depends libfmt-dev 2>/dev/null | sed -n 's/^ *Depends: \(libfmt[0-9][0-9]*\)$/\1/p')
# shellcheck disable=SC2086 # The lists are meant to be split.
if ! for_arm64 apt-get download -qq $packages $fmt; then
  echo "The libraries could not be downloaded. apt needs a source that serves arm64 packages." >&2
  exit 1
fi

rm -rf "$sysroot"
mkdir -p "$sysroot"
for archive in *.deb; do dpkg -x "$archive" "$sysroot"; done
echo "$packages" >"$sysroot/packages"
