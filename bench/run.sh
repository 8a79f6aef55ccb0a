#!/usr/bin/env bash
# Installs what is missing, builds clew, and measures it beside its peers. Options go to compare.py.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build bench >&2
cmake --preset release >/dev/null
cmake --build --preset release --target clew clew_benchmarks clew_probe_limit clew_walk_speed --parallel "$(nproc)" >/dev/null
exec python3 -B bench/compare.py "$@"
