// Tarjan's algorithm.
#include "support/graph.h"

#include <stdlib.h>

typedef struct {
  size_t order; // When it was first visited, from 1.
  size_t low;   // The earliest node on the stack that it reaches.
  bool on_stack, points_to_itself;
} Node;

typedef struct {
  Arena *arena;
  const IndexVector *edges;
  Node *nodes;
  size_t visited;
  IndexVector stack;
  Components components;
} Search;

static int compare_indices(const void *left, const void *right) {
  size_t a = *(const size_t *)left, b = *(const size_t *)right;
  return (a > b) - (a < b);
}

static void pop_component(Search *search, size_t root) {
  Component component = {0};
  while (search->nodes[root].on_stack) {
    size_t member = search->stack.items[--search->stack.count];
    search->nodes[member].on_stack = false;
    VECTOR_PUSH(search->arena, &component.nodes, member);
  }
  component.cyclic = component.nodes.count > 1 || search->nodes[root].points_to_itself;
  VECTOR_SORT(component.nodes, compare_indices);
  VECTOR_PUSH(search->arena, &search->components, component);
}

static void visit(Search *search, size_t index) {
  Node *node = &search->nodes[index];
  node->order = node->low = ++search->visited;
  node->on_stack = true;
  VECTOR_PUSH(search->arena, &search->stack, index);
  for (size_t i = 0; i < search->edges[index].count; i++) {
    size_t target = search->edges[index].items[i];
    const Node *next = &search->nodes[target];
    node->points_to_itself |= target == index;
    if (!next->order)
      visit(search, target);
    if (next->on_stack && next->low < node->low)
      node->low = next->low;
  }
  if (node->low == node->order)
    pop_component(search, index);
}

Components strongly_connected(Arena *arena, const IndexVector *edges, size_t node_count) {
  Search search = {.arena = arena, .edges = edges, .nodes = NEW_ARRAY(arena, Node, node_count)};
  for (size_t i = 0; i < node_count; i++)
    if (!search.nodes[i].order)
      visit(&search, i);
  return search.components;
}
