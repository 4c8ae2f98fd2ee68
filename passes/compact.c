// Rewriting leaves the nodes of a program scattered among dead ones. Once they outgrow the cache, a
// walk waits for memory at each node, and a pass can take twice as long. A copy has its nodes, its
// variables and their entries in side tables in the order of a walk.
//
// Needs: nothing. Leaves: the same program.
#include "passes/compact.h"

#include "core/clone.h"
#include "core/properties.h"

enum { FITS_IN_CACHE = 20000 }; // In nodes.

void compact_program(PassContext *context) {
  Program *program = context->program;
  size_t size = 0;
  for (size_t i = 0; i < program->bindings.count && size <= FITS_IN_CACHE; i++)
    size += expr_size(program->bindings.items[i].value, FITS_IN_CACHE);
  if (size <= FITS_IN_CACHE)
    return;
  FOR_EACH (Binding, binding, program->bindings)
    binding->value = clone_expr(program->arena, binding->value);
}
