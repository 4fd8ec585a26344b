/* Eigen's int64 product, for bench_wide.py to load. */
#include <Eigen/Core>

#include <cstdint>

using Matrix = Eigen::Matrix<int64_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

extern "C" void multiply(int64_t *c, const int64_t *a, const int64_t *b, int64_t n)
{
    Eigen::Map<Matrix>(c, n, n).noalias() =
        Eigen::Map<const Matrix>(a, n, n) * Eigen::Map<const Matrix>(b, n, n);
}
