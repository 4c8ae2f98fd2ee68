// What the parts of the printer share.
#ifndef CORE_PRINT_PRINTER_H
#define CORE_PRINT_PRINTER_H

#include "core/print.h"
#include "support/map.h"

// Names that must differ from one another.
typedef struct {
  Map taken;       // A spelling, to what has it.
  Map last_suffix; // A plain spelling, to the last number that was added to it.
} Namespace;

// How a variable was printed.
typedef struct {
  Name spelling;
  const Type *type; // The type that the reader will give it.
} Printed;

// A local name in scope, and what to restore when it leaves.
typedef struct {
  Name spelling, plain;
  void *earlier_suffix;
} LocalName;

typedef struct {
  Text *out;
  Arena *arena;
  bool in_message; // One line, and no types.
  size_t depth;    // Of indentation.
  PrintedPlaces *places;

  Namespace values, types;
  Map spellings;                       // Of data types, constructors and foreign functions.
  Map variables;                       // Var to Printed.
  Map foreigns_by_signature;           // A symbol with its signature, to its spelling.
  VECTOR(const DataType *) data_types; // Those that need a declaration, in order of first mention.
  VECTOR(const Foreign *) foreigns;    // Likewise.

  // About the definition that is being printed.
  Arena local_arena;
  Map used;         // The variables that it uses.
  Namespace locals; // Also holds the top-level names that it uses, which must not be shadowed.
  VECTOR(LocalName) scope;
} Printer;

// names.c

// Chooses the spelling of a top-level variable. Those that ask first get the plainest.
void name_top_level(Printer *printer, const Var *var, const Type *type);

// Forgets the last definition's local names, and notes what this one's expressions use.
void begin_definition(Printer *printer, const Expr *first, const Expr *second);

// Brings a local variable into scope under a name that hides nothing.
void name_local(Printer *printer, const Var *var, const Type *type);

// Frees the local names that were chosen since `scope.count` was `mark`.
void release_locals(Printer *printer, size_t mark);

// Returns how a variable is printed. One that is not in scope keeps its own name and type.
Printed printed_variable(const Printer *printer, const Var *var);

// Each of these returns a spelling, and notes that a declaration is needed.
Name data_type_spelling(Printer *printer, const DataType *data);
Name constructor_spelling(Printer *printer, const Constructor *constructor);
Name foreign_spelling(Printer *printer, const Foreign *foreign);

// Returns the name itself if the reader would take it for one variable, and else something like it.
Name variable_spelling(const char *name);

// Appends a name, in parentheses if it is an operator.
void put_name(Printer *printer, Name spelling);

// types.c

// Returns the type with its innermost parts replaced by variables, if it is too large to print.
const Type *trimmed_type(Printer *printer, const Type *type);

// Tells whether `actual`, which is trimmed, says something that `implied` does not.
bool type_adds_to(const Type *actual, const Type *implied);

// Appends a type.
void put_type(Printer *printer, const Type *type);

// Appends a `data` or `class` declaration.
void put_data_type(Printer *printer, const DataType *data);

// Appends the type of a foreign function.
void put_foreign_signature(Text *text, const Foreign *foreign);

// literals.c

// Appends bytes as a quoted string.
void put_quoted(Text *text, const char *bytes, size_t length);

// Appends a number, a character or a string.
void put_literal(Text *text, Atom atom);

// terms.c

// Returns the type to declare for a binding.
const Type *binding_type(Printer *printer, Binding binding);

// Appends the pragmas, the signature and the definition of a variable that has been named.
void put_definition(Printer *printer, Binding binding);

// Brings a parameter into scope and appends it, with its type unless that is `implied`.
void put_parameter(Printer *printer, const Var *var, const Type *implied);

// Appends "[n] " or "[~n] ", or nothing.
void put_activation(Printer *printer, Activation activation);

// Appends an expression after `=` or `->`: on this line if it is short, and else indented below.
void put_body(Printer *printer, const Expr *expr);

// Appends an expression.
void put_expr(Printer *printer, const Expr *expr);

#endif
