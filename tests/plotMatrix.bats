# bats file_tags=sanitize

load common

run_with_heatmap() {
    PYTHONPATH=$ROOT/tests run_numpy "from heatmap import *
$1"
}

@test "a small matrix is enlarged into equal squares, the right way up" {
    run_with_heatmap '
a = np.array([[0, 1, 2], [3, 4, 9]])
pixels, note = draw_heatmap(a)
cell_size = len(pixels) // 2
assert cell_size > 100 and np.array_equal(pixels, get_cell_colours(a).repeat(cell_size, 0).repeat(cell_size, 1))
assert (np.diff(compute_lightness(get_cell_colours(a)).ravel()) > 0).all()
assert note == "plotMatrix: values from 0 to 9", note
assert np.array_equal(draw_heatmap(np.asfortranarray(a))[0], pixels)'
}

@test "lightness rises in even steps, and for signed data falls evenly both ways from 0" {
    run_with_heatmap '
steps = np.diff(compute_lightness(get_cell_colours(np.arange(10.0)[None]))[0])
assert steps.min() > 0.75 * steps.max() > 0, steps
colours = get_cell_colours(np.arange(-6, 7)[None])[0]
light = compute_lightness(colours)
steps = np.r_[np.diff(light[:7]), -np.diff(light[6:])]
assert steps.min() > 0.75 * steps.max() > 0, steps
assert colours[0].argmax() == 2 and colours[-1].argmax() == 0
assert (get_cell_colours(np.array([[-1, 0, 50]]))[0, 1] == colours[6]).all()'
}

@test "an isolated entry survives reduction, above or below its background" {
    run_with_heatmap '
for background, outlier in (0, 1), (0, -1), (1, 0), (5, 4):
    a = np.full((2500, 2500), background, np.int8)
    a[7, 2499] = a[1234, 77] = outlier
    assert find_outliers(a) == [[2, 833], [411, 25]], (background, outlier)
a = np.zeros((2048, 2048), np.int8)
a[100:200, 100:200], a[150, 200] = 100, 20
assert [75, 100] in find_outliers(a)
band = np.eye(3000, dtype=bool) | np.eye(3000, k=1, dtype=bool) | np.eye(3000, k=-1, dtype=bool)
pixels, note = draw_heatmap(band)
assert (pixels[range(1000), range(1000)] != pixels[0, -1]).any(axis=1).all() and "3x3" in note'
}

@test "one very long row or column becomes a strip" {
    run_with_heatmap '
a = np.zeros((1, 1024000), np.float32)
a[0, 512000] = 1
assert find_outliers(a) == [[row, 512] for row in range(128)]
assert find_outliers(a.T) == [[512, col] for col in range(128)]'
}

@test "the range is exact, and NaN and infinity stay out of it" {
    run_with_heatmap '
assert draw_heatmap(np.int64([[-2**63, 2**63 - 1]]))[1].endswith(f"from {-2**63} to {2**63 - 1}")
a = np.array([[np.nan, -1.7e308, 1.7e308, np.inf]])
assert draw_heatmap(a)[1].endswith("from -1.7e+308 to 1.7e+308; 2 NaN or infinite, in magenta")
assert get_cell_colours(a)[0].tolist()[::3] == [[255, 0, 255]] * 2
assert get_cell_colours(a)[0, 1].argmax() == 2 and get_cell_colours(a)[0, 2].argmax() == 0
assert "no finite values" in draw_heatmap(np.array([[np.nan]]))[1]
assert find_outliers(np.full((2, 2), 7)) == []'
}

@test "a terminal gets colour blocks that fit it, and a legend" {
    mkRandomMatrix -q --min 3 --max 9 R 300
    run_numpy '
import fcntl, os, pty, re, struct, subprocess, termios
primary, secondary = pty.openpty()
fcntl.ioctl(secondary, termios.TIOCSWINSZ, struct.pack("4H", 14, 30, 0, 0))
child = subprocess.Popen(["plotMatrix", "-q", "R"], stdout=secondary)
text = b""
while not text.endswith(b" 9\r\n"):
    text += os.read(primary, 65536)
lines = re.sub("\x1b.*?m", "", text.decode()).splitlines()
assert child.wait() == 0 and lines == ["\u2580" * 20] * 10 + ["3" + " " * 27 + "9"], lines'
}

@test "a file gets the same image as a pipe, and nothing after an error" {
    mkRandomMatrix -q R 300
    plotMatrix -q R -o image
    plotMatrix -q < <(cat R) | cmp - image
    run_numpy 'save("E", np.zeros((0, 3)))'
    assert_fails 1 "E: a 0x3 matrix has no entries to draw" plotMatrix E -o new
    assert_fails 1 "/dev/fd/" plotMatrix <(head -c 9000 R) -o new
    [ ! -e new ]
}
