// Where a data type's last parameter occurs in its fields, for the classes that map and fold over
// it.
#ifndef FRONTEND_SOURCE_DERIVE_OCCURRENCE_H
#define FRONTEND_SOURCE_DERIVE_OCCURRENCE_H

#include "frontend/source/derive/deriver.h"

// With `a` for the parameter:
typedef enum {
  OCCURS_NOWHERE,     // Int
  OCCURS_HERE,        // a
  OCCURS_IN_FUNCTOR,  // Either e [a]       The one part is the last argument.
  OCCURS_IN_FUNCTION, // (a -> r) -> r      The parts are the argument and the result.
  OCCURS_IN_FIELDS,   // (a, Int, [a])      The parts are the fields of `constructor`.
} OccurrenceKind;

typedef struct Occurrence Occurrence;
struct Occurrence {
  OccurrenceKind kind;
  const ConstructorDecl *constructor;
  VECTOR(Occurrence) parts;
};

// Returns an OCCURS_IN_FIELDS for each constructor. Reports an error and returns null if the
// parameter occurs where the class cannot reach it; only one that maps goes `through_functions`.
const Occurrence *find_occurrences(const Deriver *deriver, bool through_functions);

#endif
