// What GHC's dumps add to the syntax of explicit Core. The parser calls each of these at the place
// where GHC may have put something of its own.
#ifndef FRONTEND_EXPLICIT_GHC_SYNTAX_H
#define FRONTEND_EXPLICIT_GHC_SYNTAX_H

#include "frontend/explicit/syntax/parser.h"

// The names that the parser gives to the types that only GHC has.
#define GHC_COERCION_TYPE "~#"  // Its arguments are the two sides.
#define GHC_EQUALITY_CLASS "~"  // A coercion in a box.
#define GHC_SUM_TYPE "(#|#)"    // Its arguments are the alternatives.
#define GHC_CALL_STACK_TYPE "?" // The implicit parameter ?callStack.

// layout.c

// Tells from a file's text whether it is a dump, and notes that in it.
void recognise_dump(CoreFile *file);

// Passes a banner, a section that is not the program, or one of GHC's remarks, if one comes next.
bool skip_ghc_heading(CoreParser *parser);

// Returns the end of the note on a size or a source position that starts at `at`, or null.
const char *end_of_ghc_note(const char *at);

// Returns the length of the name at `at` if only GHC could spell it, as (#|_#) or R:VInt; else 0.
size_t ghc_name_length(const char *at);

// Returns the length of a name without the suffix that makes it unique, as in go_s1A2.
size_t length_without_unique(const char *name);

// Counts a binder as evidence of whether uniques were suppressed, and passes its annotations.
void note_ghc_binder(CoreParser *parser, Spelling name);

// Tells whether a name has been defined before only because uniques were suppressed.
bool is_clash_of_ghc_names(CoreFile *file, Spelling name, const Equation *earlier);

// Parses an annotation in square brackets after the name or the type of an equation.
void parse_ghc_annotation(CoreParser *parser, Equation *equation);

// `Unf=` follows the type of an evaluated parameter.
bool at_ghc_unfolding(const CoreParser *parser);
void skip_ghc_unfolding(CoreParser *parser);

// Passes `@a` or `(@a)`, if one comes next.
bool skip_ghc_type_binder(CoreParser *parser);

// syntax.c

// Parses an operand that only GHC writes, or returns null if none comes next.
Form *parse_ghc_operand(CoreParser *parser);

// Parses the type or the coercion that follows `@`, and adds it to the application.
void parse_ghc_argument(CoreParser *parser, Form *application);

// Parses what follows `cast`.
Form *parse_ghc_cast(CoreParser *parser, Form *operand);

// Each parses the rest of a type: after `left ~R#`, from an operator after `left`, and after `?`.
WrittenType *parse_ghc_equality(CoreParser *parser, WrittenType *left);
WrittenType *parse_ghc_infix_type(CoreParser *parser, WrittenType *left);
WrittenType *parse_ghc_implicit(CoreParser *parser);

// Passes a bar after a component of `(# ... #)`, which makes that an unboxed sum.
bool accept_ghc_sum_bar(CoreParser *parser, WrittenType *whole);

#endif
