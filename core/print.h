// Prints Core as explicit Core, which frontend/explicit reads back.
#ifndef CORE_PRINT_H
#define CORE_PRINT_H

#include "core/program.h"
#include "support/text.h"

typedef struct {
  const char *only; // If set, just the function of this name, its workers and specialisations.
  bool users_only;  // Leaves out what came from the library.
} PrintOptions;

// Appends the program, the user's functions first. With zeroed options it is a complete program.
void print_program(Text *text, const Program *program, PrintOptions options);

// Appends an expression on one line, for a message.
void print_expr(Text *text, const Expr *expr);

// Appends a type.
void print_type(Text *text, const Type *type);

#endif
