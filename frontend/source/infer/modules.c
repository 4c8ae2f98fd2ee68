// The order in which modules and their parts are checked.
//
// Types and instances come first, for all modules. The user's definitions are then checked in full.
// The library passes through here on every compilation and most of it is never used, so a
// definition of its that has a signature is checked only when desugaring reaches it.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"
#include "frontend/source/resolve/resolve.h"
#include "support/text.h"

static Ty *constant_type(Arena *arena, TyConSort sort, const char *name) {
  TyCon *tycon = NEW(arena, TyCon);
  *tycon = (TyCon){.sort = sort, .name = intern(name)};
  return ty_constructor(arena, tycon, NULL, 0);
}

Checker *checker_new(ModuleSet *modules) {
  Arena *arena = modules->arena;
  Checker *checker = NEW(arena, Checker);
  checker->arena = arena;
  checker->modules = modules;
  checker->lifted_kind = constant_type(arena, TYCON_DATA, "*");
  checker->unlifted_kind = constant_type(arena, TYCON_DATA, "#");
  checker->constraint_kind = constant_type(arena, TYCON_DATA, "Constraint");
  for (int i = 0; i < PRIMITIVE_COUNT; i++) {
    checker->primitives[i] = constant_type(arena, TYCON_PRIMITIVE, PRIMITIVES[i].name);
    checker->primitives[i]->head->primitive = (Primitive)i;
  }
  return checker;
}

// Where the errors and the constraints of one top-level definition begin.
typedef struct {
  size_t first_error, first_wanted;
} Start;

static Start start_definition(const Checker *checker) {
  return (Start){checker->errors.count, checker->wanted.count};
}

static void end_definition(Checker *checker, Start start) {
  force_wanted(checker, start.first_wanted, 0);
  if (drop_spurious_errors(checker, start.first_error) || checker->depends_on_error)
    checker->wanted.count = start.first_wanted;
  checker->depends_on_error = false;
}

// Settles all that is still open, after which the typed trees made so far are complete.
static void finish_checking(Checker *checker) {
  settle_wanted(checker);
  check_coverage(checker);
  drop_needless_polymorphism(checker);
}

static Node *global_value(Checker *checker, Symbol *symbol) {
  require_lifted(checker, symbol, "at the top level");
  if (!symbol->definition)
    return symbol->instance ? inherited_method(checker, symbol) : field_value(checker, symbol);
  complete_definition(checker->modules, symbol->module, symbol->definition);
  checker->in_generated_code = symbol->entity->generated;
  Node *value = check_signed(checker, symbol, symbol->definition);
  checker->in_generated_code = false;
  return value;
}

static Node *build_value(Checker *checker, Symbol *symbol) {
  switch (symbol->kind) {
  case SYMBOL_GLOBAL:
    return global_value(checker, symbol);
  case SYMBOL_SELECTOR:
    return selector_value(checker, symbol);
  case SYMBOL_INSTANCE:
    return instance_value(checker, symbol->instance);
  case SYMBOL_CONSTRUCTOR:
    return constructor_value(checker, symbol);
  case SYMBOL_PRIMOP:
    return use_symbol(checker, symbol, symbol->span,
                      &(TyVector){0}); // Desugaring supplies the parameters.
  case SYMBOL_LOCAL:
  case SYMBOL_FOREIGN:
    break;
  }
  internal_error("'%s' has no definition", symbol->name);
}

static void define(Checker *checker, Symbol *symbol) {
  if (symbol->value)
    return;
  Start start = start_definition(checker);
  symbol->value = build_value(checker, symbol);
  end_definition(checker, start);
}

Node *symbol_value(Checker *checker, Symbol *symbol) {
  if (!symbol->value) {
    checker->module = symbol->module;
    define(checker, symbol);
    finish_checking(checker);
  }
  return symbol->value;
}

static void define_now(Checker *checker, Symbol *symbol) {
  if (symbol->kind != SYMBOL_FOREIGN)
    define(checker, symbol);
  VECTOR_PUSH(checker->arena, &checker->checked, symbol);
}

static void check_definitions(Checker *checker, const Bindings *bindings, bool all) {
  for (size_t i = 0; i < bindings->groups.count; i++) {
    const BindingGroup *group = &bindings->groups.items[i];
    for (size_t j = 0; j < group->clusters.count; j++) {
      const Cluster *cluster = &group->clusters.items[j];
      if (!has_signature(cluster)) {
        Start start = start_definition(checker);
        infer_top_level(checker, cluster);
        end_definition(checker, start);
      } else if (all) {
        define_now(checker, signed_symbol(checker, cluster));
      }
    }
  }
}

static void check_defaults(Checker *checker, Entity *class_entity) {
  const Class *info = tycon_of(checker, class_entity)->class_info;
  for (size_t i = 0; i < class_entity->class_decl->methods.count; i++)
    if (info->defaults[i])
      define_now(checker, info->defaults[i]);
}

static void check_instance(Checker *checker, Instance *instance) {
  const Class *info = instance->constraint->head->class_info;
  define_now(checker, instance->dictionary);
  Text missing = {.arena = checker->arena};
  for (size_t i = info->superclasses.count; i < info->selectors.count; i++) {
    const Symbol *selector = info->selectors.items[i];
    Symbol *method = instance_method(checker, instance, selector);
    define_now(checker, method);
    if (!method->definition && !info->defaults[selector->entity->method.index] &&
        *selector->name != '_')
      text_format(&missing, missing.length ? ", '%s'" : "'%s'", selector->name);
  }
  if (missing.length && !instance->source && !checker->modules->diagnostics->error_count)
    report_warning(checker->modules->diagnostics, instance->decl->span,
                   "the instance '%s' does not define %s",
                   show_one_ty(checker->arena, instance->constraint), text_string(&missing));
}

// Checks all that nothing else forces to be: defaults, instances and foreign imports.
static void check_declarations(Checker *checker, const Module *module) {
  for (size_t i = 0; i < module->type_groups.count; i++) {
    EntityVector group = module->type_groups.items[i];
    for (size_t j = 0; j < group.count; j++)
      if (group.items[j]->kind == ENTITY_CLASS)
        check_defaults(checker, group.items[j]);
  }
  for (size_t i = 0; i < module->instances.count; i++)
    if (module->instances.items[i]->typing)
      check_instance(checker, module->instances.items[i]->typing);
  for (size_t i = 0; i < module->foreign_imports.count; i++)
    define_now(checker, symbol_of(checker, module->foreign_imports.items[i]->name.entity));
}

static void check_export(Checker *checker, const ForeignDecl *decl) {
  if (!decl->name.entity)
    return;
  Start start = start_definition(checker);
  Symbol *symbol = global_new(checker, checker->module, intern_format("$e%s", decl->symbol),
                              decl->span, read_signature(checker, decl->type));
  Term name = {.kind = TERM_NAME, .span = decl->name.span, .name = decl->name};
  symbol->value = check_term(checker, &name, symbol->type);
  end_definition(checker, start);
  VECTOR_PUSH(checker->arena, &checker->exports, (ForeignExport){decl, symbol});
}

// `main` is used at IO before defaulting, which may be all that decides its monad.
static void check_main(Checker *checker, const Module *module) {
  Start start = start_definition(checker);
  Span span = module->main->module == module ? module->main->span : module->header;
  Ty *action =
      ty_apply(checker->arena, known_type(checker, KNOWN_IO), unknown_lifted_type(checker));
  Term name = {.kind = TERM_NAME, .span = span, .name = {.entity = module->main}};
  checker->main = check_term(checker, &name, action);
  end_definition(checker, start);
}

static void check_module(Checker *checker, Module *module) {
  bool all = !module->in_library || checker->modules->options->check_library;
  checker->module = module;
  check_definitions(checker, &module->bindings, all);
  if (all)
    check_declarations(checker, module);
  for (size_t i = 0; i < module->foreign_exports.count; i++)
    check_export(checker, module->foreign_exports.items[i]);
  for (size_t i = 0; i < module->rules.count; i++) {
    Start start = start_definition(checker);
    note_rule_methods(checker, module->rules.items[i]->left);
    check_rule(checker, module->rules.items[i]);
    end_definition(checker, start);
  }
  if (module == checker->main_module)
    check_main(checker, module);
  finish_checking(checker);
}

void check_new_modules(Checker *checker) {
  const ModuleSet *set = checker->modules;
  find_known(checker, KNOWN_TYPEABLE); // The solver then need not look for it each time.
  for (size_t i = checker->checked_count; i < set->modules.count; i++) {
    Module *module = set->modules.items[i];
    checker->module = module;
    for (size_t j = 0; j < module->type_groups.count; j++)
      declare_types(checker, module->type_groups.items[j]);
    declare_instances(checker, module);
  }
  for (; checker->checked_count < set->modules.count; checker->checked_count++)
    check_module(checker, set->modules.items[checker->checked_count]);
}
