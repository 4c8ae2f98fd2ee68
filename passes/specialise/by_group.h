// The passes that give a group of values a representation of its own. See analysis/groups.h.
#ifndef PASSES_SPECIALISE_BY_GROUP_H
#define PASSES_SPECIALISE_BY_GROUP_H

#include "passes/analysis/groups.h"
#include "passes/pass.h"

// Turns the few lambdas that reach some unknown calls into a data type, and the calls into known
// ones.
void defunctionalise(PassContext *context);

// Gives the values of a data type that hold only numbers in some field a copy of that type.
void split_types(PassContext *context);

// Tells whether the type is a box around one bare value. A character's takes no room as it is.
static inline bool is_removable_box(const DataType *data) {
  const Constructor *box = type_sole_constructor(&data->type);
  return box && is_bare_box(box) && !is_character_box(box);
}

// Makes every type in the program true of groups that have been given a `replacement`.
void retype_groups(PassContext *context, const Groups *groups);

#endif
