// Writes, for a type, the value that makes and inspects its values: see Corec.Check.Domain.
//
// This code is made already typed and is never checked, so it can put values of many types in one
// list. Its nodes claim no type in particular.
#ifndef FRONTEND_SOURCE_CLAIMS_DOMAINS_H
#define FRONTEND_SOURCE_CLAIMS_DOMAINS_H

#include "frontend/source/infer/checker.h"

typedef struct {
  Checker *checker;
  Arena *arena;
  Module *root;
  Ty *any;
  TyVector types;       // The algebraic types that have a domain,
  SymbolVector domains; // and the top-level symbol of each.
  Ty *obstacle;         // The type that the last failure was due to.
} Glue;

// Returns the domain of a type without variables, or null after setting `obstacle`.
Node *domain_of(Glue *glue, Ty *type);

// Returns the `a` of `forall b. (a -> b -> b) -> b -> b`, or null for any other type.
Ty *produced_element(Arena *arena, Ty *type);

// Solves all that is wanted, and tells whether that went without an error; none is kept.
bool solves_quietly(Checker *checker);

// Each of these makes a node. `module` is the last part of a name in Corec.Check.
Node *glue_call(const Glue *glue, const char *module, const char *name, Node *const *args,
                size_t count);
Node *glue_list(const Glue *glue, NodeVector items);
Node *glue_string(const Glue *glue, const char *text);

#endif
