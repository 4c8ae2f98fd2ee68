// The names of functions and data in the object file.
#ifndef CODEGEN_SYMBOL_H
#define CODEGEN_SYMBOL_H

#include "codegen/module.h"

// Returns the symbol of a top-level variable: its name in a dump of Core, qualified if it must be.
const char *top_level_symbol(IrModule *module, const Var *var);

// Returns a new symbol for a Code. That of a local one is `owner.name`, with a number if it recurs.
const char *new_code_symbol(IrModule *module, const Code *code);

// Returns the name as any assembler and linker will take it.
const char *escaped_symbol(Arena *arena, const char *name);

#endif
