// What the derivations share: short ways to write code, all of it at the deriving clause.
#ifndef FRONTEND_SOURCE_DERIVE_DERIVER_H
#define FRONTEND_SOURCE_DERIVE_DERIVER_H

#include "frontend/source/build.h"
#include "frontend/source/module_set.h"

enum { APPLICATION_PRECEDENCE = MAX_PRECEDENCE + 1 };

typedef struct {
  Arena *arena;
  ModuleSet *set;
  Module *module;
  InstanceDecl *instance;
  const DataDecl *data;
  Span span;
} Deriver;

// A variable for each field of a constructor, and the pattern that binds them.
typedef struct {
  Entity **variables;
  Pat *pat;
} Opened;

// Each of these adds an instance's methods.
void derive_eq(const Deriver *deriver);
void derive_ord(const Deriver *deriver);
void derive_show(const Deriver *deriver);
void derive_read(const Deriver *deriver);
void derive_enum(const Deriver *deriver);
void derive_bounded(const Deriver *deriver);
void derive_ix(const Deriver *deriver);
void derive_functor(const Deriver *deriver);
void derive_foldable(const Deriver *deriver);
void derive_traversable(const Deriver *deriver);

// Tells whether the type has constructors, and none of them has fields.
bool is_enumeration(const DataDecl *data);

// Returns the precedence of a constructor with its fields: its own if it is declared infix.
size_t precedence_of(const ConstructorDecl *constructor);

// Adds a method to the instance, and returns its definition, which has no clauses yet.
Definition *add_method(const Deriver *deriver, const char *name);

// Adds a clause; its parameters end at the first that is null.
void add_clause(const Deriver *deriver, ClauseVector *clauses, Pat *first, Pat *second, Term *body);

// Adds a method of one clause.
void define_method(const Deriver *deriver, const char *method, Pat *first, Pat *second, Term *body);

// Returns an entity that the library must have.
Entity *known_value(const Deriver *deriver, const char *module, const char *name);

// Each applies something to the arguments before the first that is null: any value, one of the
// library's, a method of the class that is being derived, or a primop.
Term *call(const Deriver *deriver, Entity *function, Term *first, Term *second, Term *third);
Term *call_known(const Deriver *deriver, const char *module, const char *name, Term *first,
                 Term *second);
Term *call_method(const Deriver *deriver, const char *name, Term *first, Term *second, Term *third);
Term *call_primop(const Deriver *deriver, Primop primop, Term *first, Term *second);

// Makes a variable.
Entity *fresh(const Deriver *deriver, const char *name);

// Each returns a term: a value by itself, and a constructor of GHC.Types such as True or LT.
Term *use(const Deriver *deriver, Entity *value);
Term *constant(const Deriver *deriver, const char *name);

// Each returns a number: an Int# literal, the same as a pattern, an Int around an Int#, and an Int
// literal.
Term *unboxed_number(const Deriver *deriver, size_t number);
Pat *match_number(const Deriver *deriver, size_t number);
Term *box_int(const Deriver *deriver, Term *unboxed);
Term *boxed_number(const Deriver *deriver, size_t number);

// Returns a String.
Term *string_literal(const Deriver *deriver, const char *text);

// \variables -> body
Term *function_of(const Deriver *deriver, Entity *const *variables, size_t count, Term *body);

// Each returns a pattern: `_`, `!variable`, and a constructor of GHC.Types that has no fields.
Pat *match_anything(const Deriver *deriver);
Pat *match_evaluated(const Deriver *deriver, Entity *variable);
Pat *match_constant(const Deriver *deriver, const char *name);

// Returns the tag of a variable that match_evaluated binds.
Term *tag_of(const Deriver *deriver, Entity *variable);

// case test of { 1# -> then_term; _ -> else_term }
Term *branch_on(const Deriver *deriver, Term *test, Term *then_term, Term *else_term);

// Joins one or more terms with &&.
Term *conjunction(const Deriver *deriver, Term *const *terms, size_t count);

// Matches a constructor, and names its fields after `name`.
Opened open_constructor(const Deriver *deriver, const ConstructorDecl *constructor,
                        const char *name);

// Returns a field of an opened constructor, boxed if it is an unboxed number.
Term *boxed_field(const Deriver *deriver, Opened opened, size_t index);

// Returns the "#" or "##" that a literal of the field's type ends in, or null if it is lifted.
const char *literal_suffix(const FieldDecl *field);

#endif
