// What the adapter does to variables, to bindings and to the program once they are Core.
#include "frontend/explicit/ghc/adapter.h"

#include "frontend/explicit/ghc/syntax.h"
#include "frontend/explicit/rep_var.h"
#include "support/text.h"
#include <string.h>

static bool is_temporary(Name name) {
  static const char *const STEMS[] = {"sat", "ds", "wild", "lvl", "eta", "ww", "ipv", "dt", "fail"};
  size_t length = strcspn(name, "0123456789");
  for (size_t i = 0; i < LENGTH(STEMS); i++)
    if (strlen(STEMS[i]) == length && strncmp(name, STEMS[i], length) == 0)
      return true;
  return false;
}

void rename_ghc_variable(Var *var) {
  if (var->module)
    return;
  var->name = intern_bytes(var->name, length_without_unique(var->name));
  if (is_temporary(var->name))
    var->role = ROLE_GENERATED;
}

void check_ghc_component(Reader *reader, const WrittenBinder *binder) {
  if (!is_settled(binder->rep))
    report_error(
        reader->diagnostics, binder->name.span, "cannot tell whether this component is boxed\n%s",
        reader->file->has_bare_casts ? "dump the program again without -dsuppress-coercions"
                                     : "the type of what is examined is hidden in a type synonym");
}

// An instance without a context is a constructor of top-level variables, as the library's are.
static Expr *float_methods(Reader *reader, const Var *dictionary, Expr *value) {
  for (; value->kind == EXPR_LET && !value->let.recursive; value = value->let.body) {
    value->let.bindings[0].var->module = dictionary->module;
    program_define(reader->program, value->let.bindings[0].var, value->let.bindings[0].value);
  }
  return value;
}

void finish_ghc_binding(Reader *reader, const Equation *equation, Binding *binding) {
  if (equation->is_instance)
    binding->value = float_methods(reader, binding->var, binding->value);
  recover_comprehensions(reader, binding);
}

// Only an optimised dump has workers, specialisations and the methods of other modules' instances.
static bool is_made_by_optimiser(Name spelling) {
  Name name = unqualified(spelling);
  return after_prefix(name, "$w") || after_prefix(name, "$s") || strstr(name, "_$");
}

// Optimising also makes GHC export the parts of a module's name.
static bool is_optimised(const Linkage *linkage) {
  for (size_t i = 0; i < linkage->missing.count; i++)
    if (is_made_by_optimiser(linkage->missing.items[i].text))
      return true;
  for (size_t i = 0; i < linkage->readers.count; i++)
    if (strstr(linkage->readers.items[i]->file->source->text, ".$trModule1 "))
      return true;
  return false;
}

static void report_missing(Reader *reader) {
  const Linkage *linkage = reader->linkage;
  Text names = {.arena = reader->scratch};
  Map listed = {0};
  for (size_t i = 0; i < linkage->missing.count; i++)
    if (map_add(reader->scratch, &listed, linkage->missing.items[i].text))
      text_format(&names, "  %s\n", linkage->missing.items[i].text);
  size_t count = listed.entries.count;
  if (count)
    report_error(
        reader->diagnostics, linkage->missing.items[0].span,
        "this dump uses %zu name%s that corec cannot supply:\n%s%s", count, count == 1 ? "" : "s",
        text_string(&names),
        is_optimised(linkage)
            ? "optimised code calls the insides of GHC's libraries, so dump the program at -O0"
            : "corec's library has a part of GHC's, and it needs the dump of every other module");
}

// Under an equality, a `case` on a variable proves its type only in that branch:
//
//   size :: Tag a -> a -> Int
//   size t x = case t of { IsBool -> case x of { True -> 1; _ -> 0 }; IsList -> length x }
void finish_ghc_program(Reader *reader) {
  report_missing(reader);
  reader->program->type_checked = true;
  for (size_t i = 0; i < reader->linkage->readers.count; i++) {
    const CoreFile *file = reader->linkage->readers.items[i]->file;
    reader->program->type_checked &= file->from_ghc && !file->has_equalities;
  }
}

void advise_on_ghc_stage(const SourceFile *source, Diagnostics *diagnostics) {
  if (strstr(source->text, "= Tidy Core =") && !strstr(source->text, "= CorePrep ="))
    report_note(diagnostics, (Span){0}, "this is what -ddump-simpl prints; dump with -ddump-prep");
}
