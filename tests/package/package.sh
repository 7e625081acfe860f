#!/bin/sh
# Installs into a scratch folder, and builds hosts there as a user would.
set -eu
. tests/package/common.sh

$MAKE -s install DESTDIR="$scratch/stage" PREFIX="$scratch/prefix"
[ ! -e "$scratch/prefix" ] || fail "install ignored DESTDIR"
mv "$scratch/stage$scratch/prefix" "$scratch/prefix"
cp tests/package/host.c "$scratch"
cd "$scratch"
export PKG_CONFIG_PATH="$scratch/prefix/lib/pkgconfig"

for page in man1/seqrun.1 man3/libseq.3 man5/seq.5; do
    [ -s "prefix/share/man/$page" ] || fail "$page was not installed"
done
prefix/bin/seqrun --version | grep -qF "$(pkg-config --modversion seq)" ||
    fail "seq.pc and seqrun differ in version"

sed -n 's/^SEQ_API .*\(seq_[a-z0-9_]*\)(.*/\1/p' prefix/include/seq.h | sort > declared
nm -D --defined-only prefix/lib/libseq.so | awk '{ print $3 }' | sort > exported
diff declared exported || fail "the shared library does not export exactly what seq.h declares"
if nm -g --defined-only prefix/lib/libseq.a | awk 'NF == 3 && $3 !~ /^seq_/' | grep .; then
    fail "the static library has names without seq_"
fi
writable=$(size -A prefix/lib/libseq.a |
    awk '$1 ~ /^\.(bss|data)/ && $1 !~ /\.rel\.ro/ { bytes += $2 } END { print bytes }')
[ "$writable" = 4 ] || fail "the library has $writable bytes of globals, not just its count of VMs"

echo 'object hero; sequence main { translate hero to (4, 2, 0) over 1s }' > hero.seq
prefix/bin/seqrun compile hero.seq -o hero.seqc

$CC host.c -o shared $(pkg-config --cflags --libs seq)
readelf -d shared | grep -q 'NEEDED.*libseq\.so\.[0-9]' || fail "the host does not need a soname"
plays env LD_LIBRARY_PATH="$scratch/prefix/lib" ./shared hero.seq

$CC host.c -o static -static $(pkg-config --static --cflags --libs seq)
plays ./static hero.seq
plays ./static hero.seqc

$CC -DRUNTIME_ONLY host.c -o runtime $(pkg-config --cflags seq) prefix/lib/libseq-runtime.a -lm
plays ./runtime hero.seqc
if nm prefix/lib/libseq-runtime.a | grep -E 'yy|seq_compile'; then
    fail "the runtime-only library holds a part of the compiler"
fi

unset MAKEFLAGS
game_plays found -DCMAKE_PREFIX_PATH="$scratch/prefix" -DVERSION="$(pkg-config --modversion seq)"

cd "$top"
$MAKE -s uninstall PREFIX="$scratch/prefix"
[ -z "$(find "$scratch/prefix" ! -type d)" ] || fail "uninstall left files behind"
echo "package: installed, linked five ways and uninstalled"
