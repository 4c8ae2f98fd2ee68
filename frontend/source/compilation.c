#include "frontend/source/compilation.h"

#include "frontend/source/infer/entry.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/load.h"

Desugarer *start_compilation(Program *program, const FrontendOptions *options,
                             Diagnostics *diagnostics) {
  Desugarer *desugarer = NEW(program->arena, Desugarer);
  desugarer->arena = program->arena;
  desugarer->program = program;
  desugarer->checker = checker_new(module_set_new(program->arena, options, diagnostics));
  check_new_modules(desugarer->checker);
  return desugarer;
}

Module *import_module(Checker *checker, Name name, Span wanted_at) {
  if (!load_named_module(checker->modules, intern("Prelude"), wanted_at))
    return NULL;
  Module *module = load_named_module(checker->modules, name, wanted_at);
  if (!module)
    return NULL;
  Diagnostics *diagnostics = checker->modules->diagnostics;
  unsigned error_count = diagnostics->error_count;
  check_new_modules(checker);
  report_type_errors(checker);
  return diagnostics->error_count == error_count ? module : NULL;
}

void define_main(Desugarer *desugarer, Module *module, Node *action) {
  bool is_plain = action->kind == NODE_SYMBOL && action->dictionaries.count == 0;
  Symbol *symbol = is_plain ? action->symbol : NULL;
  if (!is_plain) {
    symbol = global_new(desugarer->checker, module, intern("main"), action->span, action->type);
    symbol->value = action;
  }
  desugarer->program->main = global_variable(desugarer, symbol);
  desugarer->program->main->exported = true;
}

bool define_entry(Desugarer *desugarer, Symbol *entry) {
  Checker *checker = desugarer->checker;
  checker->module = entry->module;
  Node *action = entry_action(checker, entry);
  checker->wanted.count = 0;
  if (checker->errors.count > 0)
    return false;
  action->span = (Span){0}; // The user did not write it.
  define_main(desugarer, entry->module, action);
  global_variable(desugarer, entry)->exported = true;
  desugarer->program->entry = entry->name;
  return true;
}

bool finish_compilation(Desugarer *desugarer) {
  const Checker *checker = desugarer->checker;
  set_current_stage("desugaring");
  for (size_t i = 0; i < checker->exports.count; i++)
    desugar_foreign_export(desugarer, checker->exports.items[i]);
  for (size_t i = 0; i < checker->checked.count; i++) {
    Symbol *symbol = checker->checked.items[i];
    if (checker->modules->options->check_library)
      global_variable(desugarer, symbol)->exported = true;
    else if (symbol->kind == SYMBOL_FOREIGN) // Desugaring is what checks its type.
      global_variable(desugarer, symbol);
  }
  desugar_reached(desugarer);
  desugarer->program->type_checked &= !checker->has_refined_outer;
  return report_type_errors(desugarer->checker);
}
