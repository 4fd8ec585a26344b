/* --show: each rank's values, before and after. */
#include "demo.h"

#include <stdio.h>

static void print_operand(int64_t value, ReduceOp op)
{
    const Matrix2x2 matrix = {value};
    if (op == REDUCE_MATMUL)
        printf(" [%d %d; %d %d]", matrix.at[0][0], matrix.at[0][1], matrix.at[1][0],
               matrix.at[1][1]);
    else
        printf(" %" PRId64, value);
}

/* The launcher would interleave different ranks' lines, so rank 0 prints them all. */
static void print_rank_values(CollectiveComm *comm, const char *label, const int64_t *values,
                              int64_t count, ReduceOp op)
{
    for (int rank = 0; rank < comm->size; rank++) {
        int64_t rank_count = count;
        const int64_t *rank_values = transfer_to_root(comm, rank, values, &rank_count);
        if (comm->rank != ROOT_RANK)
            continue;
        printf("%-6s P%d:", label, rank);
        for (int64_t i = 0; i < rank_count; i++)
            print_operand(rank_values[i], op);
        putchar('\n');
    }
}

void show_values(CollectiveComm *comm, const TestCase *test)
{
    print_rank_values(comm, "before", test->sendbuf, test->send_count, test->args.op);
    print_rank_values(comm, "after", test->args.recvbuf, test->recv_count, test->args.op);
}
