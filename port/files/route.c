/* A route of the computer drivers: its points, its lanes, and the lanes that make a lap. */
#include "circuit.h"

#include <stdlib.h>
#include <string.h>

enum {
    LANE_BYTES = 4 * POD_WORD_BYTES,
    NODE_HEAD_BYTES = POD_VEC_BYTES + 2 * POD_WORD_BYTES,
    NODE_BYTES = NODE_HEAD_BYTES + 2 * POD_WORD_BYTES, /* at least */
    ARC_BYTES = 5 * POD_WORD_BYTES,                    /* at least */
    NEIGHBOUR_BYTES = 3 * POD_WORD_BYTES,
};

/* A node of the path graph, with the first arc that leaves it. */
typedef struct {
    bool has_arc, visited;
    uint32_t to;
    uint32_t lanes; /* the position of the arc's lane numbers */
    uint32_t lane_count;
} node;

/* Nodes count from 0 or from 1. With a slot for every number of both, the walk needn't know. */
typedef struct {
    node *nodes;
    size_t slots;
} path_graph;

static void read_points(pod_cursor *in, pod_route *route)
{
    route->point_count = pod_read_count(in, POD_VEC_BYTES, "points");
    route->points = pod_allocate(in, route->point_count, sizeof *route->points);
    for (size_t i = 0; pod_more(in, i, route->point_count); i++) {
        route->points[i] = pod_read_vec(in);
    }
}

static pod_lane read_lane(pod_cursor *in, uint32_t section, size_t points)
{
    const int32_t level = pod_read_word(in);
    const int32_t count = pod_read_word(in);
    const int32_t first = pod_read_word(in);
    if (count < 0 || (count > 0 && (first < 0 || (int64_t)first + count > (int64_t)points))) {
        pod_reject(in, "a lane of %d points from index %d is outside a list of %zu", count, first,
                   points);
    }
    pod_skip_words(in, 1); /* its constraint */
    return (pod_lane){count > 0 ? (size_t)first : 0, (size_t)count, level, section};
}

/* Gives the number of sections. */
static size_t read_lanes(pod_cursor *in, pod_route *route)
{
    const size_t sections = pod_read_count(in, POD_WORD_BYTES, "sections");
    size_t capacity = 0;
    for (uint32_t section = 0; pod_more(in, section, sections); section++) {
        const size_t count = pod_read_count(in, LANE_BYTES, "lanes");
        route->lanes = pod_reserve(in, route->lanes, &capacity, route->lane_count + count,
                                   sizeof *route->lanes);
        for (size_t i = 0; pod_more(in, i, count); i++) {
            route->lanes[route->lane_count++] = read_lane(in, section, route->point_count);
        }
    }
    const pod_text constraints = pod_read_text(in);
    if (pod_text_is(&constraints, "PLANS CONTRAINTES")) {
        pod_skip_list(in, 3 * POD_WORD_BYTES, "constraints");
    }
    return sections;
}

static void read_arc(pod_cursor *in, path_graph *graph, size_t lanes)
{
    const uint32_t from = pod_read_index(in, graph->slots, "node");
    node arc = {.has_arc = true, .to = pod_read_index(in, graph->slots, "node")};
    arc.lane_count = (uint32_t)pod_read_count(in, POD_WORD_BYTES, "lanes");
    arc.lanes = (uint32_t)in->position;
    for (size_t i = 0; pod_more(in, i, arc.lane_count); i++) {
        /* Without lanes there is no lap, and the numbers go unused. */
        pod_read_index(in, lanes > 0 ? lanes : SIZE_MAX, "lane");
    }
    pod_skip_words(in, 1);
    pod_skip_list(in, POD_WORD_BYTES, "lengths");
    if (!in->failed && !graph->nodes[from].has_arc) {
        graph->nodes[from] = arc;
    }
}

static path_graph read_graph(pod_cursor *in, size_t lanes)
{
    pod_skip_words(in, 1); /* its length */
    const size_t nodes = pod_read_count(in, NODE_BYTES, "nodes");
    const size_t arcs = pod_read_count(in, ARC_BYTES, "arcs");
    const size_t neighbours = pod_read_count(in, NEIGHBOUR_BYTES, "neighbours");
    pod_skip_words(in, 1);
    for (size_t i = 0; pod_more(in, i, nodes); i++) {
        pod_skip(in, NODE_HEAD_BYTES);
        pod_skip_list(in, POD_WORD_BYTES, "arcs out");
        pod_skip_list(in, POD_WORD_BYTES, "arcs in");
    }
    path_graph graph = {pod_allocate(in, nodes + 1, sizeof *graph.nodes), nodes + 1};
    for (size_t i = 0; pod_more(in, i, arcs); i++) {
        read_arc(in, &graph, lanes);
    }
    pod_skip(in, neighbours * NEIGHBOUR_BYTES);
    return graph;
}

/* The lanes of one section are taken to be alternatives, so a lap has the first that it meets. */
static void add_to_lap(pod_route *route, bool *section_taken, uint32_t number)
{
    const pod_lane *lane = &route->lanes[number];
    if (lane->point_count > 0 && !section_taken[lane->section]) {
        section_taken[lane->section] = true;
        route->lap[route->lap_count++] = number;
    }
}

/* Follows the first arcs from the first node until they loop. NULL at a dead end. */
static const node *find_loop(path_graph *graph)
{
    node *at = &graph->nodes[graph->nodes[0].has_arc || graph->slots == 1 ? 0 : 1];
    while (at->has_arc && !at->visited) {
        at->visited = true;
        at = &graph->nodes[at->to];
    }
    return at->has_arc ? at : NULL;
}

static void lap_by_graph(const pod_cursor *in, path_graph *graph, pod_route *route,
                         bool *section_taken)
{
    const node *start = find_loop(graph);
    for (const node *at = start; at;) {
        const uint8_t *numbers = in->contents->bytes + at->lanes;
        for (size_t i = 0; i < at->lane_count; i++) {
            add_to_lap(route, section_taken, pod_load_word(numbers + i * POD_WORD_BYTES));
        }
        at = &graph->nodes[at->to] == start ? NULL : &graph->nodes[at->to];
    }
}

static void find_lap(pod_cursor *in, path_graph *graph, size_t sections, pod_route *route)
{
    bool *section_taken = pod_allocate(in, sections, sizeof *section_taken);
    route->lap = pod_allocate(in, sections, sizeof *route->lap);
    if (graph->nodes && !in->failed) {
        lap_by_graph(in, graph, route, section_taken);
        if (route->lap_count == 0) {
            pod_remark(in, "the path graph gives no lap; the sections are driven in their order");
        }
    }
    if (route->lap_count == 0) {
        for (uint32_t i = 0; pod_more(in, i, route->lane_count); i++) {
            add_to_lap(route, section_taken, i);
        }
    }
    free(section_taken);
}

void pod_read_route(pod_cursor *in, size_t side, size_t difficulty, pod_route *route)
{
    static const char *const names[POD_DIRECTIONS][POD_DIFFICULTIES] = {
        {"forward easy route", "forward medium route", "forward hard route"},
        {"reverse easy route", "reverse medium route", "reverse hard route"}};
    pod_clear_route(route);
    pod_enter(in, names[side][difficulty]);
    pod_read_text(in); /* the difficulty's name */
    size_t sections = 0;
    if (pod_read_presence(in)) {
        read_points(in, route);
        sections = read_lanes(in, route);
    }
    path_graph graph = {0};
    if (pod_read_presence(in)) {
        graph = read_graph(in, route->lane_count);
    }
    if (route->lane_count > 0) {
        find_lap(in, &graph, sections, route);
    }
    free(graph.nodes);
}

void pod_clear_route(pod_route *route)
{
    free(route->points);
    free(route->lanes);
    free(route->lap);
    memset(route, 0, sizeof *route); /* the analyzer does not follow an assignment of {0} */
}
