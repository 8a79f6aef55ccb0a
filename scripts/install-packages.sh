#!/usr/bin/env bash
# Installs, from Debian, whatever is missing for the named jobs: build, test, lint, bench.
set -euo pipefail

packages=()
for job in "$@"; do
    case $job in
        build) packages+=(g++ cmake make libtbb-dev libboost-graph-dev libcli11-dev libfmt-dev nlohmann-json3-dev
            libeigen3-dev libutfcpp-dev libyaml-cpp-dev libedit-dev libcereal-dev libxxhash-dev graphviz) ;;
        test) packages+=(ninja-build libgtest-dev libgmock-dev libbenchmark-dev python3 git file dpkg-dev clang
            clang-tools libclang-rt-dev gcc spin rumur mandoc zsh chromium open-adventure libopenmpi-dev openmpi-bin)
            command -v npm >/dev/null || packages+=(nodejs npm) ;;
        lint) packages+=(clang-format clang-tidy shellcheck flake8 mypy) ;;
        bench) packages+=(libbenchmark-dev python3 gcc spin rumur nodejs libopenmpi-dev openmpi-bin) ;;
        *) echo "usage: $0 build|test|lint|bench..." >&2; exit 2 ;;
    esac
done

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. clew needs the equivalents of: ${packages[*]}" >&2
    exit 0
fi

missing=()
for package in "${packages[@]}"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
        missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update --quiet=2
"${as_root[@]}" apt-get install --quiet=2 --yes --no-install-recommends "${missing[@]}" >/dev/null
