// The adapter for GHC's dumps: all that the reader of our own notation asks of it.
//
// A dump is parsed into the same tree as any other file, with the help of syntax.h. The adapter
// then supplies the declarations that a dump lacks, and rewrites GHC's forms, in place, as ours.
#ifndef FRONTEND_EXPLICIT_GHC_GHC_H
#define FRONTEND_EXPLICIT_GHC_GHC_H

#include "frontend/explicit/reader.h"
#include "frontend/source/locate.h"

// declarations.c

// Reports the -dsuppress flags that left out what we need. Tells whether there were none.
bool check_dump_flags(const CoreFile *file, Diagnostics *diagnostics);

// Tells whether a dump is that of a program's main module.
bool dump_has_main(const CoreFile *file);

// Tells whether a top-level equation of a dump only declares a constructor.
bool declares_constructor(const Reader *reader, const Equation *equation);

// Rebuild the data types and the classes of a dump from its equations, and then their constructors.
void declare_dumped_types(Reader *reader);
void declare_dumped_constructors(Reader *reader);

// modules.c

// Lists, the likeliest first, the modules of our library that may have what GHC has in a module.
NameVector modules_standing_for(Reader *reader, Name module);

// types.c

// Returns the Core type for a named type that only GHC has, or null for any other.
const Type *translate_ghc_type(Reader *reader, const WrittenType *written);

// Tells whether a type is that of a coercion or a call stack, whose values stand for nothing.
bool is_ghc_evidence(const Type *type);

// adapt.c

// Rewrites a form, if it is one of GHC's, but not the forms within it. `expected` may be null.
void adapt_ghc_form(Reader *reader, Form *form, const Type *expected);

// Does the same for an alternative of a `case` that examines a value of type `subject`.
void adapt_ghc_pattern(Reader *reader, const Form *match, Branch *branch, const Type *subject);

// program.c

// Takes the unique off a variable's name, and tells GHC's own variables from the user's.
void rename_ghc_variable(Var *var);

// Reports a component of an unboxed tuple if nothing showed how it is held: GHC annotates no
// pattern.
void check_ghc_component(Reader *reader, const WrittenBinder *binder);

// Gives a top-level binding the form that the source frontend would have given it.
void finish_ghc_binding(Reader *reader, const Equation *equation, Binding *binding);

// Reports the names that our library lacks, and notes whether GHC's types vouch for the program.
void finish_ghc_program(Reader *reader);

// After errors in a file, adds a note if it is the dump of a stage before CorePrep.
void advise_on_ghc_stage(const SourceFile *source, Diagnostics *diagnostics);

#endif
