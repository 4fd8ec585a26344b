/* pdgemm A B C N GRID_ROWS BLOCK
 * Times ScaLAPACK on two N x N matrix files, prints the seconds, and fails unless the product is
 * that in C. A file's entries are int32, int64 or float64. */
#include <fcntl.h>
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* ScaLAPACK installs no header. */
void Cblacs_get(int user_data, int what, int *value);
void Cblacs_gridinit(int *user_data, const char *order, int rows, int cols);
void Cblacs_gridinfo(int user_data, int *rows, int *cols, int *row, int *col);
int numroc_(const int *n, const int *block, const int *place, const int *first, const int *places);
void pdgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
             const int *k, const double *alpha, const double *a, const int *a_row, const int *a_col,
             const int *a_layout, const double *b, const int *b_row, const int *b_col,
             const int *b_layout, const double *beta, double *c, const int *c_row, const int *c_col,
             const int *c_layout);

enum { HEADER = 128 };

/* ScaLAPACK asks this function for its panels' width, and is tuned by replacing it. Its own says
 * 32, which is too thin for a modern BLAS. */
static int panel_width;
int pilaenv_(const int *user_data, const char *precision);
int pilaenv_(const int *user_data, const char *precision)
{
    (void)user_data, (void)precision;
    return panel_width;
}

typedef struct {
    int n, block;
    int grid_rows, grid_cols, row, col;
    int rows, cols; /* of this rank's part */
} Cyclic;

static int64_t global_index(int local, int block, int place, int places)
{
    return ((int64_t)(local / block) * places + place) * block + local % block;
}

/* This rank's part of the file's transpose, since ScaLAPACK stores columns. It gets huge pages, as
 * ringmat's matrices do. */
static double *load(const char *path, Cyclic at)
{
    int fd = open(path, O_RDONLY);
    const char *file =
        fd < 0 ? MAP_FAILED
               : mmap(nullptr, (size_t)lseek(fd, 0, SEEK_END), PROT_READ, MAP_SHARED, fd, 0);
    size_t bytes = sizeof(double) * (size_t)at.rows * (size_t)at.cols;
    double *part = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (file == MAP_FAILED || part == MAP_FAILED) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    madvise(part, bytes, MADV_HUGEPAGE);
    bool is_float = memmem(file, HEADER, "f8'", 3), is_narrow = memmem(file, HEADER, "i4'", 3);
    const void *entries = file + HEADER;
    for (int j = 0; j < at.cols; j++)
        for (int i = 0; i < at.rows; i++) {
            int64_t index = global_index(j, at.block, at.col, at.grid_cols) * at.n +
                            global_index(i, at.block, at.row, at.grid_rows);
            part[(int64_t)j * at.rows + i] = is_float ? ((const double *)entries)[index]
                                             : is_narrow
                                                 ? ((const int32_t *)entries)[index]
                                                 : (double)((const int64_t *)entries)[index];
        }
    return part;
}

static bool run(char **operands, int rank, int ranks)
{
    Cyclic at = {.n = (int)strtol(operands[3], nullptr, 10),
                 .grid_rows = (int)strtol(operands[4], nullptr, 10),
                 .block = (int)strtol(operands[5], nullptr, 10)};
    const int zero = 0, one = 1;
    int user_data;
    panel_width = at.block;
    Cblacs_get(-1, 0, &user_data);
    Cblacs_gridinit(&user_data, "Row", at.grid_rows, ranks / at.grid_rows);
    Cblacs_gridinfo(user_data, &at.grid_rows, &at.grid_cols, &at.row, &at.col);
    at.rows = numroc_(&at.n, &at.block, &at.row, &zero, &at.grid_rows);
    at.cols = numroc_(&at.n, &at.block, &at.col, &zero, &at.grid_cols);
    const int spec[] = {1, user_data, at.n, at.n, at.block, at.block, 0, 0, at.rows};
    const double *a = load(operands[0], at), *b = load(operands[1], at);
    const double *expected = load(operands[2], at);
    double *c = load(operands[0], at);

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    pdgemm_("N", "N", &at.n, &at.n, &at.n, &(double){1}, b, &one, &one, spec, a, &one, &one, spec,
            &(double){0}, c, &one, &one, spec);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.4f\n", MPI_Wtime() - start);

    /* Tight enough to catch an integer that is off by one. */
    for (int64_t i = 0; i < (int64_t)at.rows * at.cols; i++)
        if (!(fabs(c[i] - expected[i]) <= 1e-12 * fabs(expected[i])))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    bool agrees = argc == 7 && run(argv + 1, rank, ranks);
    MPI_Finalize();
    return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
