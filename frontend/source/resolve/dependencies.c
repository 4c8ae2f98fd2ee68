// Dependency analysis (the Report, section 4.5.1): definitions into groups and clusters.
//
//   f :: Eq a => a -> Bool        f and g are one recursive group. But g does not depend on f for
//   f x = x == x || g True        its type, so each is a cluster of its own, and g is generalised
//   g y = y <= y || f True        before f is checked.
#include "frontend/source/resolve/resolver.h"

#include "support/graph.h"

struct DependencyGraph {
  DefinitionVector definitions;
  IndexVector *uses, *inferred_uses; // The second leaves out names that have a signature.
  const struct DependencyNode *current;
};

typedef struct DependencyNode {
  DependencyGraph *graph;
  size_t index;
} DependencyNode;

DependencyGraph *dependency_graph_new(Resolver *resolver, DefinitionVector definitions) {
  Arena *scratch = resolver->scratch;
  DependencyGraph *graph = NEW(scratch, DependencyGraph);
  graph->definitions = definitions;
  graph->uses = NEW_ARRAY(scratch, IndexVector, definitions.count);
  graph->inferred_uses = NEW_ARRAY(scratch, IndexVector, definitions.count);
  DependencyNode *nodes = NEW_ARRAY(scratch, DependencyNode, definitions.count);
  for (size_t i = 0; i < definitions.count; i++) {
    nodes[i] = (DependencyNode){graph, i};
    definitions.items[i]->node = &nodes[i];
  }
  return graph;
}

void enter_definition(const Definition *definition) {
  definition->node->graph->current = definition->node;
}

void note_reference(Resolver *resolver, const Entity *value) {
  if (value->kind == ENTITY_CONSTRUCTOR && value->constructor->matcher) {
    note_reference(resolver, value->constructor->matcher);
    if (value->constructor->builder)
      note_reference(resolver, value->constructor->builder);
  }
  const Definition *definition = value->kind == ENTITY_VARIABLE ? value->definition : NULL;
  const DependencyNode *node = definition ? definition->node : NULL;
  if (!node || !node->graph->current)
    return;
  size_t user = node->graph->current->index;
  VECTOR_PUSH(resolver->scratch, &node->graph->uses[user], node->index);
  if (!value->signature)
    VECTOR_PUSH(resolver->scratch, &node->graph->inferred_uses[user], node->index);
}

static Cluster cluster_of(Arena *arena, const DependencyGraph *graph, IndexVector nodes) {
  Definition **definitions = NEW_ARRAY(arena, Definition *, nodes.count);
  for (size_t i = 0; i < nodes.count; i++) {
    definitions[i] = graph->definitions.items[nodes.items[i]];
    definitions[i]->node = NULL;
  }
  return (Cluster){.definitions = {definitions, nodes.count, nodes.count}};
}

void add_binding_groups(Resolver *resolver, DependencyGraph *graph, Bindings *bindings) {
  size_t count = graph->definitions.count;
  Components groups = strongly_connected(resolver->scratch, graph->uses, count);
  size_t *group_of = NEW_ARRAY(resolver->scratch, size_t, count);
  for (size_t i = 0; i < groups.count; i++) {
    for (size_t j = 0; j < groups.items[i].nodes.count; j++)
      group_of[groups.items[i].nodes.items[j]] = bindings->groups.count;
    VECTOR_PUSH(resolver->arena, &bindings->groups,
                (BindingGroup){.recursive = groups.items[i].cyclic});
  }
  Components clusters = strongly_connected(resolver->scratch, graph->inferred_uses, count);
  for (size_t i = 0; i < clusters.count; i++) {
    IndexVector nodes = clusters.items[i].nodes;
    BindingGroup *group = &bindings->groups.items[group_of[nodes.items[0]]];
    VECTOR_PUSH(resolver->arena, &group->clusters, cluster_of(resolver->arena, graph, nodes));
  }
}
