/* A test of a collective: generated inputs, and the MPI library's own result to compare with. */
#ifndef RINGMAT_COLLECTIVE_TEST_CASE_H
#define RINGMAT_COLLECTIVE_TEST_CASE_H

#include "base/error.h"
#include "collective/collective.h"

typedef struct {
    Collective collective;
    CollectiveArgs args;
    int64_t send_count, recv_count; /* on this rank */
    int64_t capacity;               /* of recvbuf, in which only recv_count values may change */
    int64_t *sendbuf, *expected;
    int *recvcounts, *displs; /* in a gatherv, rank r sends count * ((r + 1) mod 4) values */
} TestCase;

/* The maximum length of any rank's sendbuf or recvbuf. */
int64_t get_max_buffer_length(Collective collective, int p, int64_t count);

/* Generates each rank's input from the count, root, op and blocks in `settings`. All ranks call it,
 * and all succeed or all fail. Destroy the test case either way. */
[[nodiscard]] bool create_test_case(TestCase *test, const Communicator *comm, Collective collective,
                                    CollectiveArgs settings, Error *error);
void destroy_test_case(TestCase *test);

/* Runs the algorithm. True on every rank if each got exactly the MPI library's result. */
bool run_test_case(TestCase *test, CollectiveComm *comm, const CollectiveAlgorithm *algorithm);

#endif
