#!/usr/bin/env bats
# pi-demo and mandelbrot-demo.
# shellcheck disable=SC2154  # Bats sets $stderr

load common

REDUCTIONS=(mpi gather binomial divide-conquer halving two-tree)

# compute_reference W H X Y WIDTH N: prints the histogram and saves the times as `expected`, with
# every pixel iterated in full.
compute_reference() {
    run_numpy "
cols, rows, x0, y0, width, limit = map(eval, sys.argv[1:])
cx, cy = np.meshgrid(x0 + (np.arange(cols) + 0.5 - cols / 2) * (width / cols),
                     y0 - (np.arange(rows) + 0.5 - rows / 2) * (width / cols))
x, y = np.zeros((2, rows, cols))
times, running = np.zeros((rows, cols), 'i4'), True
with np.errstate(all='ignore'):
    for _ in range(limit):
        times += running
        x, y = x * x - y * y + cx, 2 * x * y + cy
        running = running & (x * x + y * y <= 4)
save('expected', times)
for time, pixels in zip(*np.unique(times, return_counts=True)):
    print(time, pixels, sep='\t')" "$@"
}

# assert_matches_reference W H X Y WIDTH N [LAUNCHER...]
assert_matches_reference() {
    compute_reference "${@:1:6}" >histogram
    "${@:7}" mandelbrot-demo --size "$1x$2" --centre "$3,$4" --width "$5" --iterations "$6" \
        -o times | diff histogram -
    cmp expected times
}

# bats test_tags=sanitize
@test "pi-demo counts the darts of Threefry's sequence that fall inside the circle" {
    run -0 run_numpy "
def threefry(counter, key):
    keys = [key, 0, key ^ 0x1BD11BDAA9FC1A22]
    a, b = counter + key, 0
    for step in range(20):
        rotation = [16, 42, 12, 31, 16, 32, 24, 21][step % 8]
        a = (a + b) % 2**64
        b = (b << rotation | b >> 64 - rotation) % 2**64 ^ a
        if step % 4 == 3:
            n = step // 4 + 1
            a, b = (a + keys[n % 3]) % 2**64, (b + keys[(n + 1) % 3] + n) % 2**64
    return a, b
darts = [word for counter in range(1501) for word in threefry(counter, 7)][:3001]
hits = sum((word >> 32)**2 + (word % 2**32)**2 < 2**64 for word in darts)
print(f'pi = 4 * {hits} / 3001 = {4 * hits / 3001:.9f}')"
    assert_equal "$(pi-demo --seed 7 3001)" "$output"
}

@test "one seed gives one count for any threads, ranks and reduction" {
    local serial ranks=2
    serial=$(OMP_NUM_THREADS=1 pi-demo --seed 3 5000003)
    assert_equal "$(OMP_NUM_THREADS=5 pi-demo --seed 3 5000003)" "$serial"
    for reduction in "${REDUCTIONS[@]}"; do
        assert_equal "$(run_mpi $((ranks++)) pi-demo --seed 3 --reduce "$reduction" 5000003)" \
            "$serial"
    done
    assert_equal "$(run_mpi 5 pi-demo --seed 3 2)" "$(pi-demo --seed 3 2)"
}

@test "without --seed all ranks use the one that -v reports, and runs differ" {
    run -0 --separate-stderr run_mpi 3 pi-demo -v 1000000
    [[ $stderr =~ seed=([0-9]+) ]]
    local seed=${BASH_REMATCH[1]}
    assert_output "$(pi-demo --seed "$seed" 1000000)"
    run -0 pi-demo -v 1
    refute_output --partial "seed=$seed "
}

@test "more than 2^32 hits are counted, and come within five deviations of pi" {
    run -0 pi-demo --seed 1 5500000000
    run_numpy "
hits, darts = map(int, sys.argv[1].split()[4:7:2])
assert hits > 2**32 and darts == 5500000000
assert abs(4 * hits / darts - np.pi) < 5 * 1.65 / darts**0.5" "$output"
}

# bats test_tags=sanitize
@test "-v shows three rounds for a tree on 8 ranks, and seven for gathering" {
    run -0 run_mpi 8 pi-demo -v --reduce halving 100
    assert_line "pi-demo: round 2: P1 -> P0, 8 bytes"
    assert_line "pi-demo: reduce halving p=8 rounds=3 messages=7 bytes=56"
    run -0 run_mpi 8 mandelbrot-demo -v --reduce gather --size 8x8 --iterations 9
    assert_line "mandelbrot-demo: reduce gather p=8 rounds=7 messages=7 bytes=560"
}

# bats test_tags=sanitize
@test "escape times are those of the direct iteration" {
    assert_matches_reference 201 151 -0.75 0 3.5 300
    assert_matches_reference 67 45 -0.7453 0.1127 0.0065 1500
    assert_matches_reference 33 33 0.25 0 0.001 999
    assert_matches_reference 2100 1 -2 0 1e-13 50
    assert_matches_reference 1 70 0 0 0.04 1
    assert_matches_reference 9 9 1e300 0 1e308 5
}

@test "points on the real axis have their calculated escape times" {
    # Along the real axis, -2, -1 and 0 stay; 1 goes 1, 2, 5; 2 goes 2, 6; 3 is already out.
    run -0 mandelbrot-demo --size 6x1 --centre 0.5,0 --width 6 --iterations 10
    assert_output $'1\t1\n2\t1\n3\t1\n10\t3'
}

# bats test_tags=sanitize
@test "ranks and threads write the same image, in several panels or with more ranks than rows" {
    assert_matches_reference 1000 803 -0.5 0.1 3 12 run_mpi 3
    assert_matches_reference 1000 803 -0.5 0.1 3 12 env OMP_NUM_THREADS=5
    assert_matches_reference 40 2 -0.5 0.1 3 30 run_mpi 5
}

@test "every reduction gives the same histogram, in several blocks too" {
    local ranks=2 options=(--size 40x30 --centre "-0.75,0.01" --width 0.02 --iterations 40000)
    mandelbrot-demo "${options[@]}" >serial
    for reduction in "${REDUCTIONS[@]}"; do
        run_mpi $((ranks++)) mandelbrot-demo "${options[@]}" --reduce "$reduction" | cmp - serial
    done
}

# bats test_tags=sanitize
@test "-o - writes only the matrix, and unusual file names work" {
    mandelbrot-demo --size 30x20 -o $'-a %s\nb' >histogram
    mandelbrot-demo --size 30x20 -o - | cmp - $'./-a %s\nb'
}

# bats test_tags=sanitize
@test "an output that fails ends all ranks with one error and no histogram" {
    assert_fails 1 "no/such" mandelbrot-demo -o no/such
    run -1 --separate-stderr run_mpi 3 mandelbrot-demo --size 1000x2000 -o /dev/full
    assert_output ""
    assert_equal "$(grep -c '/dev/full: No space' <<<"$stderr")" 1
}

@test "bad arguments are usage errors that name the cause" {
    assert_usage_error "N must be" pi-demo 0
    assert_usage_error "N must be" pi-demo 1000000000000000001
    assert_usage_error "halving or two-tree, not 'ring'" pi-demo --reduce ring 10
    assert_usage_error "--size must look like" mandelbrot-demo --size 100
    assert_usage_error "the H of --size" mandelbrot-demo --size 100x0
    assert_usage_error "the y of --centre" mandelbrot-demo --centre 0,nan
    assert_usage_error "--width must be above 0" mandelbrot-demo --width -1
    assert_usage_error "--iterations" mandelbrot-demo --iterations 10000001
}
