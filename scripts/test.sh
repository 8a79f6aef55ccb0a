#!/usr/bin/env bash
# Installs what is missing, and runs every test and linter; or only the stages named.
# Usage: test.sh [unit|page|package|threads|fuzz|lint]...
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$(nproc)

# configure FOLDER OPTION...
configure() {
    local folder=$1
    shift
    cmake -S . -B "$folder" -DCLEW_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" >/dev/null
}

# build FOLDER TARGET...: shows the compiler's output only if it fails.
build() {
    local folder=$1
    shift
    cmake --build "$folder" --parallel "$jobs" --target "$@" >"$folder/build.log" 2>&1 ||
        { cat "$folder/build.log"; return 1; }
}

# Clang 14's sanitizers can fail to start where addresses are widely randomised.
sanitized() {
    if setarch --addr-no-randomize true 2>/dev/null; then setarch --addr-no-randomize "$@"; else "$@"; fi
}

unit() {
    configure build -DCMAKE_BUILD_TYPE=Release
    build build all
    [[ -d ../shared/corpus ]] || echo "The corpus tests are skipped: there is no ../shared/corpus."
    ctest --test-dir build --parallel "$jobs" --output-on-failure --no-tests=error
}

node_packages() {
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --no-audit --no-fund --silent
}

page() {
    configure build -DCMAKE_BUILD_TYPE=Release
    build build clew
    node_packages
    node --test tests/page/*.test.js
}

package() {
    configure build -DCMAKE_BUILD_TYPE=Release
    build build clew
    tests/package/run.sh build
}

# docs/testing.md says how oneTBB is handled.
threads() {
    configure build/threads -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCLEW_SANITIZE=thread -DCMAKE_UNITY_BUILD=ON \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only"
    build build/threads clew_engine_tests clew_race_canary
    export TSAN_OPTIONS="halt_on_error=1 suppressions=$PWD/tests/engine/tsan.supp"
    # Most of the time goes to the interpreter, which has one thread.
    engine_tests_shard 0 &
    local other=$! failed=0
    engine_tests_shard 1 || failed=1
    wait "$other" || failed=1
    ((failed == 0))
    local canary
    canary=$(sanitized build/threads/tests/clew_race_canary 2>&1) || true
    [[ $canary == *"data race"* ]] || { echo "ThreadSanitizer missed a deliberate race: $canary"; return 1; }
    echo "ok: the deliberate race was caught"
}

engine_tests_shard() {
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$1 CLEW_TEST_SCALE=0.25 sanitized build/threads/tests/clew_engine_tests --gtest_brief=1
}

fuzz() {
    configure build/fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCLEW_SANITIZE=fuzz -DCMAKE_UNITY_BUILD=ON \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O0 -gline-tables-only"
    build build/fuzz clew_fuzz
    rm -rf build/fuzz/corpus
    mkdir -p build/fuzz/corpus/{lantern,halfstreet,celf,ceptre,cave}
    cp worlds/examples/{low-tide,night-post}.js tests/fuzz/lantern/* build/fuzz/corpus/lantern
    cp worlds/examples/ferry.clf tests/fuzz/celf/* build/fuzz/corpus/celf
    cp tests/fuzz/ceptre/* build/fuzz/corpus/ceptre
    cp worlds/examples/small-cave.yaml build/fuzz/corpus/cave
    (cd worlds/examples/ice-house && tail -n +1 -- *.md */*.md) >build/fuzz/corpus/halfstreet/ice-house
    { fuzz_reader lantern lantern && fuzz_reader halfstreet halfstreet; } &
    local other=$! failed=0
    { fuzz_reader celf linear && fuzz_reader ceptre linear && fuzz_reader cave cave 6; } || failed=1
    wait "$other" || failed=1
    return "$failed"
}

# fuzz_reader FORMAT DICTIONARY [SECONDS]
fuzz_reader() {
    local log=build/fuzz/$1.log
    CLEW_FUZZ_FORMAT=$1 sanitized build/fuzz/tests/clew_fuzz "build/fuzz/corpus/$1" -dict="tests/fuzz/$2.dict" \
        -seed="${FUZZ_SEED:-1}" -runs="${FUZZ_RUNS:-6000}" -max_total_time="${FUZZ_SECONDS:-${3:-12}}" -timeout=60 \
        -artifact_prefix=build/fuzz/ 2>"$log" || { tail -n 60 "$log"; return 1; }
    echo "$1: $(tail -n 1 "$log")"
}

lint() {
    configure build/lint -G Ninja -DCMAKE_UNITY_BUILD=ON
    node_packages
    scripts/lint.sh build/lint
}

scripts/install-packages.sh build test lint
(($# > 0)) || set -- unit page package threads fuzz lint
for stage in "$@"; do
    case $stage in
        unit | page | package | threads | fuzz | lint) ;;
        *) echo "usage: $0 [unit|page|package|threads|fuzz|lint]..." >&2; exit 2 ;;
    esac
    echo "== $stage (at ${SECONDS} s)"
    "$stage"
done
echo "== all passed in ${SECONDS} s"
