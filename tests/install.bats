# Building from a tarball or a clone, installing, and the Debian package.
load common

# Unoptimised, since only the path from sources to installed tools is under test.
run_make() {
    make -s -j"$(nproc)" CFLAGS=-O0 "$@"
}

setup_file() {
    make -s -C "$ROOT" BUILD="$BATS_FILE_TMPDIR" dist
}

unpack_tarball() {
    mkdir source
    tar -xzf "$BATS_FILE_TMPDIR"/ringmat-*.tar.gz -C source --strip-components 1
}

# assert_no_compiler_libraries EXECUTABLE...: nor a search path to the compiler's directory.
assert_no_compiler_libraries() {
    run -0 readelf --dynamic "$@"
    assert_line --regexp 'NEEDED.*libc\.so'
    refute_line --regexp 'NEEDED.*lib(gcc_s|stdc\+\+|gomp|omp|atomic|quadmath)'
    local path
    for path in $(sed -nE 's/.*\(R(UN)?PATH\).*\[(.*)\]/\2/p' <<<"$output" | tr : ' '); do
        [ ! -e "$path/libgcc_s.so.1" ] || [ -e "$path/libmpi.so" ] || fail "RPATH has $path"
    done
}

# assert_standalone PREFIX: the tools work with the sources gone and no other ringmat on PATH.
assert_standalone() {
    rm -rf source
    local PATH=$1/bin:${PATH//"$BUILD/bin:"/}
    assert_no_compiler_libraries "$1"/bin/* "$1"/libexec/ringmat/*
    assert_equal "$(command -v prr)" "$1/bin/prr"
    mkIdentityMatrix -q I 5
    mkRandomMatrix -q R 5
    prc I R C 5
    diff R C
    run -0 "$1/share/ringmat/check-identity" 3
    assert_equal "$(grep -c ' agree$' <<<"$output")" 6
}

@test "the tarball installs under DESTDIR and PREFIX, and uninstalls completely" {
    unpack_tarball
    run_make -C source install DESTDIR="$PWD/staged here" PREFIX=/opt/rm
    cp -a "staged here/opt/rm" moved
    run_make -C source uninstall DESTDIR="$PWD/staged here" PREFIX=/opt/rm
    assert_equal "$(find "staged here" ! -type d)" ""
    for tool in "$BUILD"/bin/*; do
        [ -f "moved/share/man/man1/${tool##*/}.1" ]
        [ -f "moved/share/bash-completion/completions/${tool##*/}" ]
    done
    assert_standalone "$PWD/moved"
}

@test "a clone installs, and a missing CSV or PNG library disables only its tool" {
    git -C "$ROOT" rev-parse HEAD || skip "not a git checkout"
    git clone -q "file://$ROOT" source
    mkdir absent
    echo '#error' | tee absent/archive.h >absent/png.h
    run -0 run_make -C source install PREFIX="$PWD/prefix" CPPFLAGS="-I$PWD/absent"
    assert_line --partial "putMatrix is not built: it needs libarchive"
    assert_line --partial "plotMatrix is not built: it needs libpng"
    assert_equal "$(diff <(ls "$BUILD/bin") <(ls prefix/bin) | grep -c '^[<>]')" 2
    assert_standalone "$PWD/prefix"
}

@test "the Debian package declares its dependencies, and its tools run" {
    command -v dpkg-shlibdeps || skip "no dpkg-dev"
    ldd "$BUILD/libexec/ringmat/prr" | grep -qE 'libmpi.* /(usr/)?lib/' || skip "MPI is not Debian's"
    unpack_tarball
    run_make -C source deb
    run -0 dpkg-deb --field source/build/ringmat_*.deb Depends
    for package in libc6 libpng libopenblas0 mpi; do
        assert_output --partial "$package"
    done
    dpkg-deb --extract source/build/ringmat_*.deb root
    assert_standalone "$PWD/root/usr"
}

@test "a missing dependency is named, with the command that gets it" {
    unpack_tarball
    run -2 run_make -C source MPICC=no-mpicc build/libexec/ringmat/prr
    assert_output --partial "apt install libopenmpi-dev"
    run -2 run_make -C source CC=no-cc
    assert_output --partial "CC=no-cc does not run"
}

@test "a compiler that is too old is refused in one line" {
    unpack_tarball
    local macros='cc -U__clang_major__ -U__GNUC__'
    assert_fails 2 "needs GCC 16 or Clang 22 or later, but CC=$macros -D__GNUC__=15 is GCC 15." \
        run_make -C source CC="$macros -D__GNUC__=15"
    assert_fails 2 "is Clang 21." run_make -C source CC="$macros -D__clang_major__=21 -D__GNUC__=4"
    assert_fails 2 "is GCC 12." run_make -C source CXX="$macros -D__GNUC__=12" require-cxx
    run_make -C source CC="$macros -D__clang_major__=22 -D__GNUC__=4" require-cc
}

@test "the layer check finds an upward include, a cycle and a stray mpi.h" {
    mkdir -p lib/{base,io,comm}
    echo '#include "base/a.h"' | tee lib/base/a.c >lib/io/b.h
    echo '#include <mpi.h>' >lib/comm/c_mpi.c
    "$ROOT/share/build/check-layers" lib
    echo '#include "io/d.h"' >lib/base/e.c
    assert_fails 1 "lib/base/e.c:1: base may not use io" "$ROOT/share/build/check-layers" lib
    echo '#include <mpi.h>' >lib/base/e.c
    assert_fails 1 "lib/base/e.c:1: only comm may" "$ROOT/share/build/check-layers" lib
    echo '#include "base/a.h"' >lib/base/e.c
    echo '#include "base/e.h"' >>lib/base/a.c
    run -1 "$ROOT/share/build/check-layers" lib
    assert_line "tsort: base/e"
}

@test "BLAS can be chosen, and only float products need it" {
    unpack_tarball
    run_make -C source BLAS=libnone.so build/bin/prr
    mkIdentityMatrix -q I 2
    mkRandomMatrix -q --type float64 F 2
    source/build/bin/prr I I C
    assert_fails 1 "libnone.so" source/build/bin/prr F F C
}
