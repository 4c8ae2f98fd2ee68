// Note [A function may have the name of one of C's]
//
//   memcpy = succ
//   foreign import ccall "fmod" remainder :: ...;  fmod x = remainder x 3
//
// Our symbols are local to the object file, so they capture only the C names that this very file
// uses. Those are qualified: here if LLVM may call them by itself, and otherwise by c_function.
#include "codegen/symbol.h"
#include "support/text.h"
#include <ctype.h>
#include <string.h>

// To an assembler `.` is the current address, and on AArch64 `$d` and `$x` mark data and code.
static bool needs_qualifier(const char *name) {
  static const char *const TAKEN[] = {"main", "memcpy", "memmove", "memset", "memcmp",
                                      "bcmp", "$d",     "$x",      "llvm",   "corec"};
  for (size_t i = 0; i < LENGTH(TAKEN); i++)
    if (strcmp(name, TAKEN[i]) == 0)
      return true;
  bool is_word = isalpha((unsigned char)name[0]) || (unsigned char)name[0] >= 0x80 ||
                 (name[0] == '$' && isalpha((unsigned char)name[1]));
  return !is_word || after_prefix(name, "corec_") || after_prefix(name, "corec.") ||
         after_prefix(name, "llvm.");
}

// Linkers read `@` as a version, and assemblers stumble on quotes and control characters.
const char *escaped_symbol(Arena *arena, const char *name) {
  Text text = {.arena = arena};
  for (const char *byte = name; *byte; byte++) {
    if ((unsigned char)*byte <= ' ' || strchr("@\"\\%\x7f", *byte))
      text_format(&text, "%%%02x", (unsigned char)*byte);
    else
      text_append_bytes(&text, byte, 1);
  }
  return text_string(&text);
}

const char *top_level_symbol(IrModule *module, const Var *var) {
  const char *name = map_get(&module->dump_names, var);
  if (needs_qualifier(name)) {
    bool has_module = var->module && isupper((unsigned char)var->module[0]);
    name = arena_format(module->arena, "%s.%s", has_module ? var->module : "Main", name);
  }
  return escaped_symbol(module->arena, name);
}

const char *new_code_symbol(IrModule *module, const Code *code) {
  if (code->var == module->plan->program->main) // It only calls the program's own `main`.
    return "corec.start";
  const char *owner = top_level_symbol(module, code->owner);
  if (code->var == code->owner)
    return owner;
  Name name = intern_format("%s.%s", owner, escaped_symbol(module->arena, code->var->name));
  size_t count = (size_t)map_get(&module->symbol_counts, name) + 1;
  map_put(module->arena, &module->symbol_counts, name, (void *)count);
  return count == 1 ? name : arena_format(module->arena, "%s.%zu", name, count);
}
