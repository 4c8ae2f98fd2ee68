// Prints Core as explicit Core, which frontend/explicit reads back.
#ifndef CORE_PRINT_H
#define CORE_PRINT_H

#include "core/select.h"
#include "support/map.h"
#include "support/text.h"

// The stretch of the text that holds a top-level binding, with its pragmas.
typedef struct {
  Binding binding;
  size_t start, end;
} PrintedBinding;

typedef struct {
  const Expr *expr;
  size_t start;
} PrintedExpr;

// Where things were printed, in the order of the text, and in its arena.
typedef struct {
  VECTOR(PrintedBinding) bindings;
  VECTOR(PrintedExpr) exprs;
} PrintedPlaces;

typedef struct {
  const Selection *selection; // If set, just these functions, their workers and specialisations.
  bool users_only;            // Leaves out what came from the library.
  PrintedPlaces *places;      // Is filled in, if set.
} PrintOptions;

// Appends the program, the user's functions first. With zeroed options it is a complete program.
void print_program(Text *text, const Program *program, PrintOptions options);

// Maps each top-level Var to the Name that print_program gives it.
Map top_level_names(Arena *arena, const Program *program);

// Appends an expression on one line, for a message.
void print_expr(Text *text, const Expr *expr);

// Appends a type.
void print_type(Text *text, const Type *type);

#endif
