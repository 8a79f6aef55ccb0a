#!/usr/bin/env bash
# Installs what is missing, builds build/clew, and checks an example.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build
cmake --preset release
cmake --build --preset release --target clew --parallel "$(nproc)"
build/clew check worlds/examples/night-post.js
