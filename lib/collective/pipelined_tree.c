#include "collective/pipelined_tree.h"

void exchange_blocks(CollectiveComm *comm, const CollectiveArgs *args, int round, BlockMessage send,
                     BlockMessage recv)
{
    SendArgs send_args = NO_SEND;
    RecvArgs recv_args = NO_RECV;
    if (send.peer >= 0 && send.block >= 0) {
        const IndexRange block = split_vector(args->count, args->blocks, send.block);
        send_args = (SendArgs){wrap_rank(send.peer + args->root, comm->size),
                               args->recvbuf + block.start, get_length(block)};
    }
    if (recv.peer >= 0 && recv.block >= 0) {
        const IndexRange block = split_vector(args->count, args->blocks, recv.block);
        recv_args = (RecvArgs){wrap_rank(recv.peer + args->root, comm->size),
                               args->recvbuf + block.start, get_length(block)};
    }
    sendrecv_in_round(comm, round, send_args, recv_args);
}

void broadcast_pipelined(CollectiveComm *comm, const CollectiveArgs *args, BinaryTreeNode node)
{
    const int n = args->blocks;
    for (int round = node.delay - 1; round < node.delay + 2 * n; round++) {
        const int child = (round - node.delay) & 1;
        exchange_blocks(
            comm, args, round,
            (BlockMessage){node.children[child], get_block_in_round(node.delay + child, round, n)},
            (BlockMessage){node.parent, get_block_in_round(node.delay - 1, round, n)});
    }
}
