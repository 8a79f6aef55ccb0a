#!/usr/bin/env bash
# Installs what is missing, and runs the unit, corpus and page tests; or only the stages named.
# Usage: test.sh [unit|page|package|threads|fuzz|lint]...
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$(nproc)

# build PRESET [OPTION...]: shows the compiler's output only if it fails or warns.
build() {
    local preset=$1 log=build/$1.log
    shift
    mkdir -p build
    cmake --preset "$preset" >/dev/null
    if ! cmake --build --preset "$preset" --parallel "$jobs" "$@" >"$log" 2>&1 || grep -q ': warning: ' "$log"; then
        cat "$log"
        return 1
    fi
}

# Clang 14's sanitizers can fail to start where addresses are widely randomised.
sanitized() {
    if setarch --addr-no-randomize true 2>/dev/null; then setarch --addr-no-randomize "$@"; else "$@"; fi
}

unit() {
    build release
    [[ -d ../shared/corpus ]] || echo "The corpus tests are skipped: there is no ../shared/corpus."
    ctest --preset release --parallel "$jobs"
}

node_packages() {
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --no-audit --no-fund --silent
}

page() {
    build release --target clew
    CLEW=$PWD/build/clew node --test tests/page/*.test.js
}

package() {
    build release --target clew
    tests/package/run.sh build
}

# docs/contributing/testing.md says how oneTBB is handled.
threads() {
    build threads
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
    build fuzz
    rm -rf build/fuzz/corpus
    mkdir -p build/fuzz/corpus/{lantern,halfstreet,celf,ceptre,cave,dungeon}
    cp worlds/examples/{low-tide,night-post}.js tests/fuzz/lantern/* build/fuzz/corpus/lantern
    cp worlds/examples/ferry.clf tests/fuzz/celf/* build/fuzz/corpus/celf
    cp tests/fuzz/ceptre/* build/fuzz/corpus/ceptre
    cp tests/fuzz/dungeon/* build/fuzz/corpus/dungeon
    cp worlds/examples/small-cave.yaml build/fuzz/corpus/cave
    (cd worlds/examples/ice-house && tail -n +1 -- *.md */*.md) >build/fuzz/corpus/halfstreet/ice-house
    { fuzz_reader lantern lantern && fuzz_reader halfstreet halfstreet && fuzz_reader dungeon dungeon; } &
    local other=$! failed=0
    { fuzz_reader celf linear && fuzz_reader ceptre linear && fuzz_reader cave cave; } || failed=1
    wait "$other" || failed=1
    return "$failed"
}

# fuzz_reader FORMAT DICTIONARY
fuzz_reader() {
    local log=build/fuzz/$1.log
    CLEW_FUZZ_FORMAT=$1 sanitized build/fuzz/tests/clew_fuzz "build/fuzz/corpus/$1" -dict="tests/fuzz/$2.dict" \
        -seed="${FUZZ_SEED:-1}" -runs="${FUZZ_RUNS:-6000}" -max_total_time="${FUZZ_SECONDS:-30}" -timeout=60 \
        -artifact_prefix=build/fuzz/ 2>"$log" || { tail -n 60 "$log"; return 1; }
    echo "$1: $(tail -n 1 "$log")"
}

lint() {
    cmake --preset debug >/dev/null
    scripts/lint.sh build/debug
}

# Runs stages at the lowest priority, so that they take only the time in which the others leave a core idle.
start_in_background() {
    mkdir -p build
    # Job control gives them a process group, by which to stop them if another stage fails.
    set -m
    nice -n 19 scripts/test.sh "$@" </dev/null >build/background.log 2>&1 &
    background=$!
    set +m
    trap 'kill -- "-$background" 2>/dev/null || true' EXIT
}

finish_background() {
    local failed=0
    echo "== waiting for the stages in the background (at ${SECONDS} s)"
    wait "$background" || failed=1
    trap - EXIT
    grep -v '^== ' build/background.log || true
    return "$failed"
}

scripts/install-packages.sh build test lint
background=
(($# > 0)) || set -- unit page
if (($# > 1)) && [[ $1 == lint ]]; then
    node_packages
    start_in_background lint
    shift
fi
for stage in "$@"; do
    case $stage in
        page | lint) node_packages ;;
        unit | package | threads | fuzz) ;;
        *) echo "usage: $0 [unit|page|package|threads|fuzz|lint]..." >&2; exit 2 ;;
    esac
    echo "== $stage (at ${SECONDS} s)"
    "$stage"
done
[[ -z $background ]] || finish_background
echo "== all passed in ${SECONDS} s"
