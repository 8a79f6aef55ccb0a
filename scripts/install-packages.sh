#!/usr/bin/env bash
# Installs, from Debian or Ubuntu, whatever is missing for the named jobs: build, test, lint, bench.
set -euo pipefail

packages=()
# Not every release has these. Each is installed if it can be, and the value says what is lost if not.
declare -A optional=()
for job in "$@"; do
    case $job in
        build) packages+=(g++ cmake make libtbb-dev libboost-graph-dev libcli11-dev libfmt-dev nlohmann-json3-dev
            libeigen3-dev libutfcpp-dev libyaml-dev libedit-dev libcereal-dev libxxhash-dev graphviz) ;;
        test) packages+=(ninja-build libgtest-dev libgmock-dev libbenchmark-dev python3 git file dpkg-dev clang
            libclang-rt-dev gcc spin rumur mandoc zsh libopenmpi-dev openmpi-bin)
            command -v npm >/dev/null || packages+=(nodejs npm)
            optional[open-adventure]="the tests that run the real Colossal Cave will be skipped"
            # Ubuntu has it only as a snap.
            command -v "${CHROMIUM:-chromium}" >/dev/null ||
                optional[chromium]="for the page tests, run 'snap install chromium', or set CHROMIUM to the path of a Chrome" ;;
        lint) packages+=(clang-format clang-tidy shellcheck flake8 mypy) ;;
        bench) packages+=(libbenchmark-dev python3 gcc spin rumur nodejs libopenmpi-dev openmpi-bin) ;;
        *) echo "usage: $0 build|test|lint|bench..." >&2; exit 2 ;;
    esac
done

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. clew needs the equivalents of: ${packages[*]} ${!optional[*]}" >&2
    exit 0
fi

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

is_offered() {
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")

missing=()
for package in "${packages[@]}"; do
    is_installed "$package" || missing+=("$package")
done
# What a release lacks stays missing, and must not ask for a password on every run.
((${#missing[@]} == 0)) || "${as_root[@]}" apt-get update --quiet=2
for package in "${!optional[@]}"; do
    if is_installed "$package"; then
        continue
    elif is_offered "$package"; then
        missing+=("$package")
    else
        echo "apt has no $package here: ${optional[$package]}." >&2
    fi
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get install --quiet=2 --yes --no-install-recommends "${missing[@]}" >/dev/null
