/* --dot: a space-time diagram. Each rank is a vertical line, time runs down, and each edge of the
 * graph is one message. Nodes are pinned, so Graphviz draws them and lays out nothing. */
#include "demo.h"

#include <stdio.h>

/* In points. */
enum { RANK_GAP = 56, ROUND_GAP = 48, HEADING_HEIGHT = 54, PANEL_GAP = 36, POINTS_PER_INCH = 72 };

static const char *const round_colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"};

static void draw_label(const Diagram *diagram, const char *kind, int64_t index, int64_t x,
                       int64_t y, const char *prefix)
{
    printf("  %s%d_%" PRId64 " [pos=\"%" PRId64 ",%" PRId64 "!\", label=\"%s%" PRId64 "\"];\n",
           kind, diagram->panel_count, index, x, -y, prefix, index);
}

static void draw_frame(const Diagram *diagram, const char *caption, int p, int64_t rounds)
{
    const int64_t top = diagram->bottom, height = rounds * ROUND_GAP;
    printf("  node [shape=plain, color=\"#bbbbbb\"];\n");
    printf("  caption%d [pos=\"%d,%" PRId64 "!\", label=\"%s\"];\n", diagram->panel_count,
           (p - 2) * RANK_GAP / 2, -(top + HEADING_HEIGHT / 4), caption);
    for (int64_t round = 0; round < rounds; round++)
        draw_label(diagram, "round", round, -RANK_GAP,
                   top + HEADING_HEIGHT + round * ROUND_GAP + ROUND_GAP / 2, "round ");
    for (int rank = 0; rank < p; rank++) {
        draw_label(diagram, "rank", rank, rank * RANK_GAP, top + HEADING_HEIGHT * 3 / 4, "P");
        printf("  line%d_%d [pos=\"%d,%" PRId64 "!\", shape=box, fixedsize=true, label=\"\", "
               "width=0.01, height=%.3f];\n",
               diagram->panel_count, rank, rank * RANK_GAP, -(top + HEADING_HEIGHT + height / 2),
               (double)height / (double)POINTS_PER_INCH);
    }
}

/* The point on a rank's line at which a round begins. */
typedef struct {
    char name[64];
} DiagramNode;

static DiagramNode draw_node(const Diagram *diagram, int64_t rank, int64_t round)
{
    DiagramNode node;
    snprintf(node.name, sizeof node.name, "g%d_P%" PRId64 "_t%" PRId64, diagram->panel_count, rank,
             round);
    printf("  %s [pos=\"%" PRId64 ",%" PRId64 "!\"];\n", node.name, rank * RANK_GAP,
           -(diagram->bottom + HEADING_HEIGHT + round * ROUND_GAP));
    return node;
}

void add_panel(Diagram *diagram, const char *caption, int p, Traffic traffic,
               const MessageRecord *messages)
{
    if (diagram->panel_count == 0)
        printf("digraph collective {\n"
               "  graph [layout=neato, inputscale=%d, pad=0.15];\n"
               "  node [fontname=Helvetica, fontsize=12];\n"
               "  edge [arrowsize=0.6];\n",
               POINTS_PER_INCH);
    draw_frame(diagram, caption, p, traffic.rounds);

    int64_t max_bytes = 1;
    for (int64_t i = 0; i < traffic.messages; i++)
        max_bytes = max64(max_bytes, messages[i].bytes);
    printf("  node [shape=point, width=0.06, color=\"#333333\"];\n");
    for (const MessageRecord *message = messages; message < messages + traffic.messages;
         message++) {
        const DiagramNode from = draw_node(diagram, message->source, message->round);
        const DiagramNode to = draw_node(diagram, message->dest, message->round + 1);
        printf("  %s -> %s [color=\"%s\", penwidth=%.2f, tooltip=\"%" PRId64 " bytes\"];\n",
               from.name, to.name, round_colours[message->round % COUNT_OF(round_colours)],
               0.4 + 1.6 * (double)message->bytes / (double)max_bytes, message->bytes);
    }
    diagram->panel_count++;
    diagram->bottom += HEADING_HEIGHT + traffic.rounds * ROUND_GAP + PANEL_GAP;
}

void finish_diagram(const Diagram *diagram)
{
    if (diagram->panel_count > 0)
        printf("}\n");
}
