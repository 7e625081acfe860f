#!/bin/sh
# Builds a C++ game outside the tree with CMake: from a git URL, from the release archive without
# flex and bison, and from what the archive installs.
set -eu
. tests/package/common.sh
unset MAKEFLAGS BUILD

mkdir "$scratch/repository"
cp -R CMakeLists.txt Makefile grammar include src "$scratch/repository"
cd "$scratch/repository"
git init -q -b main
git add .
git -c user.name=test -c user.email=test@example.com commit -qm "The tree under test"
quietly make dist
cd "$scratch"

# The game's own flags must not change what the library computes.
game_plays fetched -DSEQ_URL="file://$scratch/repository" -DCMAKE_C_FLAGS=-ffast-math \
    -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror -fno-exceptions -fno-rtti'

tar -xf repository/build/seq-*.tar.gz
mv seq-* release
mkdir bin
for program in as ar awk cat cc c++ cmake cmp cp grep ld make mkdir ranlib rm sed sh uname; do
    ln -s "$(command -pv $program || command -v $program)" bin
done
(
    PATH=$scratch/bin
    # CMake would look in the system's folders too.
    game_plays unpacked -DFOLDER="$scratch/release" -DSEQ_INSTALL=ON \
        -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF
    quietly make -C release amalgamation HOST_CC=false
)

quietly cmake --install unpacked --prefix "$scratch/prefix"
version=$(sed -n 's/.*define SEQ_VERSION "\(.*\)"/\1/p' prefix/include/seq.h)
game_plays found -DCMAKE_PREFIX_PATH="$scratch/prefix" -DVERSION="${version%.*}"
if cmake -S game -B found -DVERSION=0.1 > log 2>&1; then
    fail "find_package took this release for 0.1"
fi
echo "cmake: a game was built from git, from the release and from its installation"
