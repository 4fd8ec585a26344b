#include "gemm/backends/blas/cblas.h"

#include "base/memory.h"
#include "matrix/copy.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>

/* Address space that OpenBLAS takes: to load, for each calling thread's buffer, and for the malloc
 * arena of each thread after the first. */
constexpr int64_t LIBRARY_BYTES = 48 * MIB;
constexpr int64_t BUFFER_BYTES = 136 * MIB;
constexpr int64_t ARENA_BYTES = 72 * MIB;

/* Address space that must remain for the driver's panels. */
constexpr int64_t MIN_PANEL_BYTES = 32 * MIB;

constexpr double LOAD_SECONDS = 3e-3;

enum { CBLAS_ROW_MAJOR = 101, CBLAS_NO_TRANS = 111, CBLAS_TRANS = 112, CBLAS_UPPER = 121 };

struct Cblas {
    void *handle;
    void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int,
                  float, float *, int);
    void (*dgemm)(int, int, int, int, int, int, double, const double *, int, const double *, int,
                  double, double *, int);
    void (*sgemv)(int, int, int, int, float, const float *, int, const float *, int, float, float *,
                  int);
    void (*dgemv)(int, int, int, int, double, const double *, int, const double *, int, double,
                  double *, int);
    void (*ssyrk)(int, int, int, int, int, float, const float *, int, float, float *, int);
    void (*dsyrk)(int, int, int, int, int, double, const double *, int, double, double *, int);
    int buffer_count; /* calling threads whose buffers have been accounted for */
    char name[96];
};

/* A shared library and its buffers belong to the process, so this cannot live in a Context. */
static Cblas loaded;
static pthread_mutex_t loaded_mutex = PTHREAD_MUTEX_INITIALIZER;

/* POSIX's way to convert the result of dlsym to a function pointer. */
#define BIND(pointer, handle, symbol) ((*(void **)&(pointer) = dlsym(handle, symbol)) != nullptr)

static bool check_address_space(int64_t required_bytes, Error *error)
{
    const int64_t free_bytes = get_free_address_space();
    return free_bytes >= required_bytes ||
           FAIL_AS(error, RM_OUT_OF_MEMORY,
                   "cannot allocate %s of memory for BLAS, which floats need: ulimit leaves %s",
                   format_size(required_bytes).text, format_size(free_bytes).text);
}

static bool load_library(Cblas *library, Error *error)
{
    if (!check_address_space(LIBRARY_BYTES + BUFFER_BYTES, error))
        return false;
    void *handle = dlopen(RINGMAT_BLAS, RTLD_LAZY);
    if (!handle || !BIND(library->sgemm, handle, "cblas_sgemm") ||
        !BIND(library->dgemm, handle, "cblas_dgemm") ||
        !BIND(library->ssyrk, handle, "cblas_ssyrk") ||
        !BIND(library->dsyrk, handle, "cblas_dsyrk") ||
        !BIND(library->sgemv, handle, "cblas_sgemv") ||
        !BIND(library->dgemv, handle, "cblas_dgemv"))
        return FAIL_AS(error, RM_SYSTEM_ERROR,
                       "floats need a CBLAS library (on Debian: apt install libopenblas0): %s",
                       dlerror());
    const char *(*get_core_name)(void);
    snprintf(library->name, sizeof library->name, "%s (%s)", RINGMAT_BLAS,
             BIND(get_core_name, handle, "openblas_get_corename") ? get_core_name() : "CBLAS");
    library->handle = handle;
    return true;
}

/* The result of a function without parameters; `fallback` if the library lacks it. */
static int query_library(const Cblas *library, const char *symbol, int fallback)
{
    int (*query)(void);
    return BIND(query, library->handle, symbol) ? query() : fallback;
}

static bool allows_concurrent_calls(const Cblas *library)
{
    /* A sequential OpenBLAS, for which this is 0, allocates its buffers without a lock. */
    return query_library(library, "openblas_get_parallel", 1) != 0 &&
           query_library(library, "openblas_get_num_threads", 1) <= 1 &&
           query_library(library, "MKL_Get_Max_Threads", 1) <= 1 &&
           query_library(library, "bli_thread_get_num_threads", 1) <= 1;
}

static bool reserve_buffers(Cblas *library, CblasLease *lease, Error *error)
{
    if (library->buffer_count == 0) {
        if (!check_address_space(BUFFER_BYTES, error))
            return false;
        library->buffer_count = 1;
        lease->unmapped_bytes = BUFFER_BYTES;
    }
    if (lease->thread_count > library->buffer_count) {
        const int64_t free_bytes = get_free_address_space() - lease->unmapped_bytes;
        const int64_t added = clamp64((free_bytes - MIN_PANEL_BYTES) / (BUFFER_BYTES + ARENA_BYTES),
                                      0, lease->thread_count - library->buffer_count);
        library->buffer_count += (int)added;
        lease->unmapped_bytes += added * (BUFFER_BYTES + ARENA_BYTES);
        lease->thread_count = library->buffer_count;
    }
    return true;
}

bool lease_cblas(int thread_count, CblasLease *lease, Error *error)
{
    pthread_mutex_lock(&loaded_mutex);
    bool ok = loaded.handle || load_library(&loaded, error);
    if (ok) {
        const bool is_concurrent = thread_count > 1 && allows_concurrent_calls(&loaded);
        *lease = (CblasLease){.library = &loaded, .thread_count = is_concurrent ? thread_count : 1};
        ok = reserve_buffers(&loaded, lease, error);
    }
    pthread_mutex_unlock(&loaded_mutex);
    return ok;
}

double estimate_cblas_load_seconds(void)
{
    pthread_mutex_lock(&loaded_mutex);
    const bool is_loaded = loaded.handle != nullptr;
    pthread_mutex_unlock(&loaded_mutex);
    if (is_loaded)
        return 0;
    const int64_t required_bytes = LIBRARY_BYTES + BUFFER_BYTES + MIN_PANEL_BYTES;
    return get_free_address_space() >= required_bytes ? LOAD_SECONDS : INFINITY;
}

const char *get_cblas_name(const Cblas *library)
{
    return library->name;
}

static bool has_leading_dimension(View view)
{
    return (view.cols == 1 || view.col_stride == 1) &&
           (view.rows == 1 || (view.row_stride >= view.cols && view.row_stride <= INT_MAX));
}

bool is_cblas_operand(View view, DataType type)
{
    return view.type == type &&
           (has_leading_dimension(view) || has_leading_dimension(transpose_view(view)));
}

/* An operand as a row-major array. */
typedef struct {
    int transpose, rows, cols, leading_dimension;
} CblasArray;

static CblasArray describe_array(View view)
{
    const bool is_transposed = !has_leading_dimension(view);
    const View stored = is_transposed ? transpose_view(view) : view;
    return (CblasArray){.transpose = is_transposed ? CBLAS_TRANS : CBLAS_NO_TRANS,
                        .rows = (int)stored.rows,
                        .cols = (int)stored.cols,
                        .leading_dimension =
                            (int)(stored.rows == 1 ? stored.cols : stored.row_stride)};
}

/* y += a * x. gemm would first copy all of `a`, which takes longer than this product. */
static void call_gemv(const Cblas *library, View a, View x, View y)
{
    const CblasArray array = describe_array(a);
    const int x_stride = x.rows == 1 ? 1 : (int)x.row_stride;
    const int y_stride = y.rows == 1 ? 1 : (int)y.row_stride;
    if (y.type == TYPE_FLOAT32)
        library->sgemv(CBLAS_ROW_MAJOR, array.transpose, array.rows, array.cols, 1, a.data,
                       array.leading_dimension, x.data, x_stride, 1, y.data, y_stride);
    else
        library->dgemv(CBLAS_ROW_MAJOR, array.transpose, array.rows, array.cols, 1, a.data,
                       array.leading_dimension, x.data, x_stride, 1, y.data, y_stride);
}

void call_gemm(const Cblas *library, View a, View b, View c, UpdateMode mode)
{
    if (c.rows == 1 || c.cols == 1) {
        /* With beta = 0 some versions of gemv multiply y by zero, which would keep a NaN. */
        if (mode == OVERWRITE)
            copy_view(c,
                      broadcast_view(make_view(&(int32_t){0}, TYPE_INT32, 1, 1), c.rows, c.cols));
        if (c.cols == 1)
            call_gemv(library, a, b, c);
        else
            call_gemv(library, transpose_view(b), transpose_view(a), transpose_view(c));
        return;
    }
    const CblasArray left = describe_array(a), right = describe_array(b);
    const int m = (int)c.rows, n = (int)c.cols, k = (int)a.cols;
    const float beta = mode == ACCUMULATE ? 1 : 0;
    if (c.type == TYPE_FLOAT32)
        library->sgemm(CBLAS_ROW_MAJOR, left.transpose, right.transpose, m, n, k, 1, a.data,
                       left.leading_dimension, b.data, right.leading_dimension, beta, c.data,
                       (int)c.row_stride);
    else
        library->dgemm(CBLAS_ROW_MAJOR, left.transpose, right.transpose, m, n, k, 1, a.data,
                       left.leading_dimension, b.data, right.leading_dimension, beta, c.data,
                       (int)c.row_stride);
}

void call_syrk(const Cblas *library, View a, View c, UpdateMode mode)
{
    const CblasArray array = describe_array(a);
    const int n = (int)c.rows, k = (int)a.cols;
    const float beta = mode == ACCUMULATE ? 1 : 0;
    if (n == 1)
        call_gemm(library, a, transpose_view(a), c, mode);
    else if (c.type == TYPE_FLOAT32)
        library->ssyrk(CBLAS_ROW_MAJOR, CBLAS_UPPER, array.transpose, n, k, 1, a.data,
                       array.leading_dimension, beta, c.data, (int)c.row_stride);
    else
        library->dsyrk(CBLAS_ROW_MAJOR, CBLAS_UPPER, array.transpose, n, k, 1, a.data,
                       array.leading_dimension, beta, c.data, (int)c.row_stride);
}
