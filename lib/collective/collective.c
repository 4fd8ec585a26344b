#include "collective/collective.h"

#include <assert.h>

const char *const collective_names[COLLECTIVE_COUNT + 1] = {
    [COLLECTIVE_GATHER] = "gather",       [COLLECTIVE_SCATTER] = "scatter",
    [COLLECTIVE_GATHERV] = "gatherv",     [COLLECTIVE_REDUCE] = "reduce",
    [COLLECTIVE_BROADCAST] = "broadcast", [COLLECTIVE_ALLGATHER] = "allgather",
    [COLLECTIVE_ALLREDUCE] = "allreduce", [COLLECTIVE_SCAN] = "scan",
    [COLLECTIVE_EXSCAN] = "exscan",       [COLLECTIVE_REDUCE_SCATTER] = "reduce-scatter",
    [COLLECTIVE_ALLTOALL] = "alltoall",
};

const CollectiveAlgorithm *const collective_algorithms[] = {
    &gather_binomial,
    &gather_divide_conquer,
    &scatter_binomial,
    &scatter_divide_conquer,
    &gatherv_dynamic_binomial,
    &reduce_binomial,
    &reduce_divide_conquer,
    &reduce_halving,
    &reduce_two_tree,
    &broadcast_binomial,
    &broadcast_pipelined_binary,
    &broadcast_pipelined_fibonacci,
    &broadcast_pipelined_hypercube,
    &allgather_butterfly,
    &allgather_circulant,
    &allreduce_butterfly,
    &allreduce_dissemination,
    &allreduce_two_sum,
    &scan_hillis_steele,
    &exscan_hillis_steele,
    &reduce_scatter_butterfly,
    &alltoall_in_order,
    &alltoall_one_factor,
    &alltoall_hypercube,
    &alltoall_circulant,
    nullptr,
};

AlgorithmList find_algorithms(Collective collective)
{
    AlgorithmList found = {collective_algorithms, 0};
    while (found.at[0]->collective != collective)
        found.at++;
    while (found.at[found.count] && found.at[found.count]->collective == collective)
        found.count++;
    assert(found.count <= MAX_ALGORITHMS);
    return found;
}

bool has_root(Collective collective)
{
    return collective == COLLECTIVE_GATHER || collective == COLLECTIVE_SCATTER ||
           collective == COLLECTIVE_GATHERV || collective == COLLECTIVE_REDUCE ||
           collective == COLLECTIVE_BROADCAST;
}

bool has_operator(Collective collective)
{
    return collective == COLLECTIVE_REDUCE || collective == COLLECTIVE_ALLREDUCE ||
           collective == COLLECTIVE_SCAN || collective == COLLECTIVE_EXSCAN ||
           collective == COLLECTIVE_REDUCE_SCATTER;
}

const char *find_operator_conflict(const CollectiveAlgorithm *algorithm, ReduceOp op, int p)
{
    if (algorithm->requirement != REQUIRES_ASSOCIATIVE && !is_commutative(op))
        return "it combines out of rank order, so the operator must commute";
    if (algorithm->requirement == REQUIRES_IDEMPOTENT && !is_idempotent(op) &&
        p != get_lowest_bit(p))
        return "it counts some inputs twice unless p is a power of two, so the operator must be "
               "idempotent";
    return nullptr;
}

void run_collective(const CollectiveAlgorithm *algorithm, CollectiveComm *comm,
                    const CollectiveArgs *args)
{
    begin_collective(comm);
    algorithm->run(comm, args);
}

double predict_seconds(const CollectiveAlgorithm *algorithm, int p, const CollectiveArgs *args,
                       CostModel model)
{
    const CollectiveCost cost = p > 1 ? algorithm->estimate_cost(p, args) : (CollectiveCost){};
    return model.alpha * cost.rounds + model.beta * (double)cost.sent +
           model.gamma * (double)cost.combined;
}

/* More blocks fill the pipeline sooner, but each costs alpha. So the time has one minimum. */
int choose_block_count(const CollectiveAlgorithm *algorithm, int p, CollectiveArgs args,
                       CostModel model)
{
    args.blocks = 1;
    double best = predict_seconds(algorithm, p, &args, model);
    for (args.blocks = 2; args.blocks <= args.count; args.blocks++) {
        const double time = predict_seconds(algorithm, p, &args, model);
        if (time >= best)
            break;
        best = time;
    }
    return args.blocks - 1;
}
