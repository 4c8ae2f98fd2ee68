// Which functions --only asks for.
#ifndef CORE_SELECT_H
#define CORE_SELECT_H

#include "core/program.h"

typedef struct {
  const char *name; // Perhaps qualified by its module.
  bool is_users;    // The user defined something of this name, so the library's are not meant.
} SelectedName;

typedef struct {
  SelectedName *names;
  size_t count;
} Selection;

// Settles what the names mean in a program that no pass has changed yet. Returns null for no names.
const Selection *select_functions(Arena *arena, const Program *program, const char *const *names,
                                  size_t count);

// Tells whether a variable has one of the names, or was made from one that has.
bool selection_has(const Selection *selection, const Var *var);

#endif
