#!/usr/bin/env bash
# Runs the linters on all code, and the type checkers on the scripts that are not tests.
# Usage: lint.sh BUILD_FOLDER, where that holds compile_commands.json.
set -euo pipefail
cd "$(dirname "$0")/.."
folders=(include support worlds graph engine checker reports apps bench tests scripts)

find "${folders[@]}" \( -name '*.cpp' -o -name '*.hpp' \) -print0 | xargs -0 clang-format --dry-run --Werror
find "${folders[@]}" -name '*.sh' -print0 | xargs -0 shellcheck .ci/run
/usr/bin/flake8 "${folders[@]}"
/usr/bin/mypy --strict --cache-dir "$1/mypy" bench scripts worlds/examples/*.py
node_modules/.bin/eslint --max-warnings 0 .
node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --target es2022 --lib es2022,dom,dom.iterable --module nodenext \
    reports/document/page/report.js apps/forge/shelf/shelf.js apps/forge/tale/script/main.mjs
# A char is unsigned on Arm, where `c < 0` is never true.
as_on_arm=(--extra-arg=-funsigned-char --extra-arg=-Wtautological-unsigned-char-zero-compare)
# Every unit of the build, and the files that only the sanitizers' builds and the package test compile.
{ sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$1/compile_commands.json" | grep -v embedded_files; ls tests/fuzz/*.cpp tests/package/*.cpp tests/engine/race_canary.cpp; } |
    xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy -p "$1" --config-file=.clang-tidy --quiet --extra-arg=-Wno-unknown-warning-option \
        --extra-arg=-Wno-ignored-optimization-argument "${as_on_arm[@]}" 2> >(grep -v ' generated\.$' >&2)
echo "ok: clang-format, shellcheck, flake8, mypy, eslint, tsc, clang-tidy"
