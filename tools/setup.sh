#!/bin/sh
# setup.sh GROUP...: makes sure that what these groups need is installed.
# The groups are build, examples, test, clang, aarch64 and lint.
# On Debian and Ubuntu it installs what is missing. Elsewhere it names missing programs, and CMake names libraries.
set -eu

# Each entry is DEBIAN_PACKAGE or DEBIAN_PACKAGE:PROGRAM.
needs() {
  case $1 in
    build) echo g++:c++ cmake:cmake ninja-build:ninja libasmjit-dev libcli11-dev libfmt-dev libpugixml-dev nlohmann-json3-dev ;;
    examples) echo cc65:ca65 ;;
    test) echo libgtest-dev python3:python3 nodejs:node node-ajv parallel:parallel acme:acme 64tass:64tass dasm:dasm xa65:xa \
      lcov:genhtml valgrind:callgrind_annotate ;;
    clang) echo clang:clang++ ;;
    aarch64) echo g++-aarch64-linux-gnu:aarch64-linux-gnu-g++ qemu-user:qemu-aarch64 ;;
    lint) echo clang-format:clang-format clang-tidy:clang-tidy python3:python3 ;;
    *) echo "setup.sh: unknown group $1" >&2 && exit 2 ;;
  esac
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_present() {
  case $1 in
    *:*) command -v "${1#*:}" >/dev/null ;;
    *) ! has_apt || dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
  esac
}

missing=
for group in "$@"; do
  entries=$(needs "$group")
  for entry in $entries; do
    is_present "$entry" || missing="$missing $entry"
  done
done
[ -n "$missing" ] || exit 0

if ! has_apt; then
  for entry in $missing; do
    echo "missing: ${entry#*:}. Install it with your package manager (Debian calls it ${entry%:*})," \
      "for example with brew, dnf or pacman." >&2
  done
  exit 1
fi

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
packages=$(for entry in $missing; do printf ' %s' "${entry%:*}"; done)
if [ -n "$as_root" ] && ! command -v sudo >/dev/null; then
  echo "There is no sudo here. As root, run: apt-get install$packages" >&2
  exit 1
fi
echo "Installing${as_root:+ through sudo}:$packages"
$as_root apt-get update -qq

# Older releases have no asmjit, and test65 builds without it.
if ! apt-cache show libasmjit-dev >/dev/null 2>&1; then
  packages=$(echo "$packages" | sed 's/ libasmjit-dev//')
fi
# shellcheck disable=SC2086 # The list is meant to be split.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
