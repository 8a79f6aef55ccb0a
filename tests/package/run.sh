#!/usr/bin/env bash
# Checks each way of getting clew: cmake --install, the .deb, find_package and FetchContent.
# Usage: run.sh BUILD_FOLDER
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

consume() {
    local name=$1
    shift
    cmake -S "$here" -B "$name" -G Ninja "$@" >/dev/null
    cmake --build "$name" --target consumer --parallel "$(nproc)" >"$name.log" || { cat "$name.log"; return 1; }
    "$name/consumer" >/dev/null
    echo "ok: $name"
}

cmake --install "$build" --prefix "$work/installed" >/dev/null
installed/bin/clew check installed/share/clew/examples/night-post.js >/dev/null
for file in man/man1/clew.1 bash-completion/completions/clew zsh/site-functions/_clew; do
    grep -q sarif "installed/share/$file"
done
echo "ok: cmake --install"
consume find_package -DCMAKE_PREFIX_PATH="$work/installed"

cpack --config "$build/CPackConfig.cmake" -B deb >/dev/null
dpkg-deb --field deb/clew_*.deb Depends | grep -q libtbb
dpkg-deb --extract deb/clew_*.deb unpacked
unpacked/usr/bin/clew check unpacked/usr/share/clew/examples/night-post.js >/dev/null
echo "ok: .deb"

if dpkg-deb --field deb/clew_*.deb Depends | grep mpi || ldd unpacked/usr/bin/clew | grep mpi; then exit 1; fi
on_two_ranks() {
    mpirun --allow-run-as-root --oversubscribe -n 2 unpacked/usr/bin/clew check unpacked/usr/share/clew/examples/night-post.js
}
{ on_two_ranks 2>&1 || true; } | grep "has no MPI module" >/dev/null
dpkg-deb --extract deb/clew-mpi_*.deb unpacked
on_two_ranks >/dev/null
echo "ok: MPI is a package of its own"

# A repository of the working tree, so that uncommitted changes are tested too.
mkdir origin
tar -C "$root" --exclude=./.git --exclude='./build*' --exclude=./node_modules -cf - . | tar -C origin -xf -
git -C origin init --quiet --initial-branch=main
git -C origin add --all
git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet --message=test
consume FetchContent -DCMAKE_CXX_COMPILER=clang++ -DCLEW_GIT_URL="file://$work/origin"
