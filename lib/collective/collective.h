/* The catalogue of algorithms: finding one, running it, and predicting its time. */
#ifndef RINGMAT_COLLECTIVE_COLLECTIVE_H
#define RINGMAT_COLLECTIVE_COLLECTIVE_H

#include "collective/algorithm.h"

/* Both are terminated by nullptr. The algorithms of one collective are adjacent. */
extern const char *const collective_names[COLLECTIVE_COUNT + 1];
extern const CollectiveAlgorithm *const collective_algorithms[];

constexpr int MAX_ALGORITHMS = 8; /* of one collective */

typedef struct {
    const CollectiveAlgorithm *const *at;
    int count;
} AlgorithmList;

AlgorithmList find_algorithms(Collective collective);

bool has_root(Collective collective);
bool has_operator(Collective collective);

/* Why the algorithm cannot apply `op` on p ranks, as a phrase; nullptr if it can. */
const char *find_operator_conflict(const CollectiveAlgorithm *algorithm, ReduceOp op, int p);

/* Every rank calls this, with the same root, operator and number of blocks. */
void run_collective(const CollectiveAlgorithm *algorithm, CollectiveComm *comm,
                    const CollectiveArgs *args);

/* In seconds: per message, per value sent and per value combined. */
typedef struct {
    double alpha, beta, gamma;
} CostModel;

double predict_seconds(const CollectiveAlgorithm *algorithm, int p, const CollectiveArgs *args,
                       CostModel model);

/* The number of blocks with the minimum predicted time; 1 if the algorithm is not pipelined. */
int choose_block_count(const CollectiveAlgorithm *algorithm, int p, CollectiveArgs args,
                       CostModel model);

#endif
