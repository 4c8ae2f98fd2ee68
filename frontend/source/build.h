// Constructors for the syntax tree. Arrays are copied; subtrees are adopted.
#ifndef FRONTEND_SOURCE_BUILD_H
#define FRONTEND_SOURCE_BUILD_H

#include "frontend/source/module.h"

// Initialises a vector with a copy of an array, and no room to spare.
#define VECTOR_COPY(arena, Type, array, length)                                                    \
  {COPY_ARRAY(arena, Type, array, length), length, length}

// Gives an empty vector room for just `room` items, where most never hold more.
#define VECTOR_RESERVE(arena, vector, room)                                                        \
  ((vector)->items = arena_allocate(arena, (room) * sizeof *(vector)->items),                      \
   (vector)->capacity = (room))

// Returns a resolved reference.
Reference reference_to(Span span, Entity *entity);

// Makes a local variable that the compiler wrote.
Entity *generated_variable(Arena *arena, Span span, const char *name);

// Each of these makes a node whose other fields are zero.
Term *term_new(Arena *arena, TermKind kind, Span span);
Pat *pat_new(Arena *arena, PatKind kind, Span span);
TypeExpr *type_expr_new(Arena *arena, TypeExprKind kind, Span span);

// Each of these makes a term. With no arguments, term_apply returns the function.
Term *term_name(Arena *arena, Reference name);
Term *term_entity(Arena *arena, Span span, Entity *value);
Term *term_apply(Arena *arena, Span span, Term *function, Term *const *args, size_t count);
Term *term_lambda(Arena *arena, Clause clause);
Term *term_case(Arena *arena, Span span, Term *scrutinee, const Clause *clauses, size_t count);
Term *term_failure(Arena *arena, Span span, const char *message);

// Makes a clause with no guards and no `where`.
Clause plain_clause(Arena *arena, Span span, Pat *const *params, size_t count, Term *body);

// Matches anything and binds it to `variable`.
Pat *pat_variable(Arena *arena, Entity *variable);

// Matches a value if `inner` matches the result of applying `view` to it.
Pat *pat_view(Arena *arena, Span span, Term *view, Pat *inner);

// Matches a constructor, binding one variable to each field; a null variable binds nothing.
Pat *pat_fields(Arena *arena, Span span, const ConstructorDecl *constructor,
                Entity *const *variables);

// Makes a constructor the next of its type, under the given entity.
void attach_constructor(Arena *arena, DataDecl *data, ConstructorDecl *constructor, Entity *entity);

// Makes a definition of `variable` that has no clauses yet.
Definition *definition_new(Arena *arena, Entity *variable);

// Each of these makes a type. With no arguments, type_expr_apply returns the head.
TypeExpr *type_expr_name(Arena *arena, Reference name);
TypeExpr *type_expr_apply(Arena *arena, Span span, TypeExpr *head, TypeExpr *const *args,
                          size_t count);
TypeExpr *type_expr_function(Arena *arena, TypeExpr *param, TypeExpr *result);

// Returns a data type applied to its own parameters.
TypeExpr *type_expr_of_data(Arena *arena, Span span, const DataDecl *data);

// Returns the entity at the head of a resolved type, looking through synonyms; or null.
const Entity *type_expr_head(const TypeExpr *type);

// Tells whether a resolved type names the entity anywhere.
bool type_expr_names(const TypeExpr *type, const Entity *entity);

// Returns the name of an unboxed sum's constructor, like "(#|_|#)" for the second of three. With an
// `index` of `size` it is that of the type.
Name sum_name(size_t size, size_t index);

// Returns the name of the tuple type and constructor of a size, like "(,,)".
Name tuple_name(size_t size);

#endif
