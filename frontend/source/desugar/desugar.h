// Desugaring, from the typed tree to Core: the state that its files share, and their functions.
//
// Only what is reached gets desugared. Asking for a top-level symbol's variable puts the symbol on
// a queue, and desugar_reached works through that until nothing new is asked for.
//
// Core has no variable of unboxed-tuple type, so such a value is held in one atom per component,
// nested tuples flattened. The empty tuple is a State#, so that a function keeps its parameter.
#ifndef FRONTEND_SOURCE_DESUGAR_DESUGAR_H
#define FRONTEND_SOURCE_DESUGAR_DESUGAR_H

#include "core/program.h"
#include "frontend/source/infer/checker.h"

// A rule whose left side has been desugared.
typedef struct {
  const TypedRule *typed;
  Rule *rule;
  SymbolVector mentions; // It cannot match unless all of these are reached.
  bool settled;          // Its right side has been desugared too.
} WaitingRule;

typedef struct {
  Arena *arena;
  Program *program;
  Checker *checker;
  Module *module; // Of the definition at hand.

  SymbolVector reached; // In the order of asking.
  size_t defined_count; // How many of them have their definitions.
  VECTOR(WaitingRule) rules;
  SymbolVector *mentions; // Set on a rule's left side, where naming a symbol does not reach it.
  Map constant_dictionaries;

  Map tycons; // From each DataType.
  Map sums;   // From a name to the DataType that stands for unboxed sums of that layout.
  VECTOR(TyCon *) without_constructors;
  size_t open_expansions; // How many newtypes are being expanded.
} Desugarer;

// A run of `let`s and one-way `case`s that is waiting for its last expression. It starts zeroed.
typedef struct {
  Expr *first;
  Expr **hole;
  bool top_level; // Its `let`s become top-level bindings.
} Block;

// Where a match goes when no row fits.
typedef struct Fallback Fallback;

// globals.c

// Returns the variable of a top-level symbol, and sees to it that it gets its definition.
Var *global_variable(Desugarer *desugarer, Symbol *symbol);

// Adds a top-level binding that no symbol stands for.
void define_generated(Desugarer *desugarer, Var *var, Expr *value);

// Adds the definitions of all that is reached, and the rules that may apply to them.
void desugar_reached(Desugarer *desugarer);

// types.c

// Returns what Core knows of a type.
const Type *core_type(Desugarer *desugarer, Ty *type);

// Returns the Core of a data type or a class, and of a constructor that is not a newtype's.
DataType *core_data_type(Desugarer *desugarer, TyCon *tycon);
Constructor *core_constructor(Desugarer *desugarer, const Symbol *constructor);

// Does the same for a constructor that may be an unboxed sum's, which depends on the sum's type.
Constructor *core_constructor_at(Desugarer *desugarer, const Symbol *constructor, Ty *type);

// Returns the types of the atoms that hold a value of this type.
TypeVector atom_types(Desugarer *desugarer, Ty *type);

// Returns a source type that Core's type could have come from.
Ty *source_type(Desugarer *desugarer, const Type *type);

// blocks.c

// Appends a new variable for each atom of a value.
void fresh_variables(Desugarer *desugarer, Ty *type, Name name, Span span, VarVector *out);

// Gives the variable the name, the place and the pragmas of a symbol.
void name_after(Var *var, const Symbol *symbol);

// Makes a local symbol stand for atoms. Those that are mere temporaries are named after it.
void bind_operand(Symbol *symbol, Operand operand);

// Returns the operand that is held in these variables.
Operand operand_of(Arena *arena, Var *const *vars, size_t count);

// Makes the symbols stand for new variables, and returns those.
VarVector bind_parameters(Desugarer *desugarer, SymbolVector symbols);

// Appends a `let` or a `case` with one alternative, whose body is yet to come.
void block_add(Block *block, Expr *expr);

// Each binds a new variable to a value, and returns it: the first lazily, the second evaluated. A
// value that is already an atom is returned as it is where that is the same thing.
Atom block_let(Desugarer *desugarer, Block *block, Name name, const Type *type, Expr *value);
Atom block_evaluate(Desugarer *desugarer, Block *block, Name name, const Type *type, Expr *value);

// Returns the block's expression, with `last` at its end.
Expr *block_finish(Block *block, Expr *last);

// terms.c

// Returns the Core of a node. A match in its tail that has no failure of its own goes to
// `fallback`.
Expr *desugar(Desugarer *desugarer, const Node *node, Fallback *fallback);

// Does the same, but appends what has to come first to `block`.
Expr *desugar_into(Desugarer *desugarer, Block *block, const Node *node, Fallback *fallback);

// Appends the atoms of a value to `out`. An unlifted value is computed; a lifted one is not.
void desugar_operand(Desugarer *desugarer, Block *block, const Node *node, AtomVector *out);

// Returns what fails with "FILE:LINE:COLUMN: message". As in GHC, a selector gives just the
// message.
Expr *desugar_failure(Desugarer *desugarer, SourceFailure kind, Span span, const char *message);

// coerce.c

// Desugars `call`, which is `unsafeCoerce value`, if that turns one kind of number into another.
// Otherwise returns null, with a warning if the two are different data types.
Expr *coerce_between_boxes(Desugarer *desugarer, Block *block, const Node *value, const Node *call);

// calls.c

// Desugars a NODE_SYMBOL or a NODE_APPLY.
Expr *desugar_call(Desugarer *desugarer, Block *block, const Node *node);

// Tells whether the node only builds a constructor, so that it can be built in place of a thunk.
bool only_allocates(Desugarer *desugarer, const Node *node);

// dictionaries.c

// Returns the atom that holds a dictionary.
Atom dictionary_atom(Desugarer *desugarer, Block *block, Evidence *evidence);

// literals.c

// A constructor with one unboxed field.
typedef struct {
  Symbol *constructor;
  Atom field;
} Boxed;

// Tells whether the node is a number, perhaps negated, whose type says how to build it directly.
bool as_boxed_number(Desugarer *desugarer, const Node *node, Boxed *boxed);

// Each desugars one kind of node.
Expr *desugar_number(Desugarer *desugarer, Block *block, const Node *node);
Expr *desugar_list(Desugarer *desugarer, Block *block, const Node *node);

// Tells whether a list literal is short enough to be built all at once.
bool is_short_list(const Node *list);

// match.c

// Desugars a NODE_MATCH.
Expr *desugar_match(Desugarer *desugarer, Block *block, const Node *node, Fallback *fallback);

// foreign.c

// Returns a function that unboxes its arguments, calls C, and boxes the result.
Expr *desugar_foreign_import(Desugarer *desugarer, const Symbol *symbol);

// Adds a function for C to call, which does the reverse.
void desugar_foreign_export(Desugarer *desugarer, ForeignExport exported);

#endif
