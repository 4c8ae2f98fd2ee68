// Which top-level bindings need which, and whether any of them has a handler.
#ifndef CORE_REACH_H
#define CORE_REACH_H

#include "core/program.h"

// Bindings that all reach one another.
typedef struct {
  Binding *bindings;
  size_t count;
  bool recursive;
} BindingGroup;
typedef VECTOR(BindingGroup) BindingGroups;

// Splits bindings into groups, each after those that it uses. The groups hold copies.
BindingGroups group_bindings(Arena *arena, const Binding *bindings, size_t count);

// Drops the bindings that no exported variable reaches, and the rules that can no longer match.
void drop_unreachable(Program *program);

// Sets Program.has_handlers.
void find_handlers(Program *program);

#endif
