// Strongly connected components of a directed graph.
#ifndef SUPPORT_GRAPH_H
#define SUPPORT_GRAPH_H

#include "support/vector.h"
#include <stdbool.h>

typedef VECTOR(size_t) IndexVector;

typedef struct {
  IndexVector nodes; // In ascending order.
  bool cyclic;       // False for one node with no edge to itself.
} Component;
typedef VECTOR(Component) Components;

// `edges[n]` lists the nodes that n points to. Each component comes after those it points to.
Components strongly_connected(Arena *arena, const IndexVector *edges, size_t node_count);

#endif
