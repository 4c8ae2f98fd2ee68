// Instances: their heads, and the dictionaries that they define.
//
//   instance Eq a => Eq [a] where       $c==     = \d -> ...
//     (==) = ...                  ==>   $c/=     = \d -> $dm/= ($fEqList d)
//                                       $fEqList = \d -> C:Eq ($c== d) ($c/= d)
#include "frontend/source/build.h"
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"
#include "frontend/source/resolve/resolve.h"
#include <string.h>

static Name instance_name(const TyCon *class_tycon, const TyCon *head) {
  const char *type = head ? head->name : "Any";
  if (strncmp(type, "(,", 2) == 0)
    return intern_format("$f%sTuple%zu", class_tycon->name, strlen(type) - 1);
  if (head == arrow_tycon())
    type = "Function";
  else if (strcmp(type, "[]") == 0)
    type = "List";
  else if (strcmp(type, "()") == 0)
    type = "Unit";
  return intern_format("$f%s%s", class_tycon->name, type);
}

static bool is_duplicate(Checker *checker, const Instance *instance, const InstanceVector *rivals) {
  Arena *arena = checker->arena;
  for (size_t i = 0; i < rivals->count; i++) {
    const Instance *rival = rivals->items[i];
    if (!instance_covers(arena, rival, instance) || !instance_covers(arena, instance, rival))
      continue;
    type_error(checker, instance->decl->span, "duplicate instance '%s'\nthe other is %s %s",
               show_one_ty(arena, instance->constraint), rival->module->in_library ? "in" : "at",
               rival->module->in_library ? rival->module->name
                                         : span_describe(arena, rival->decl->span));
    return true;
  }
  return false;
}

Instance *add_instance(Checker *checker, Module *module, InstanceDecl *decl, TyVector variables,
                       Ty *constraint) {
  Arena *arena = checker->arena;
  Class *info = constraint->head->class_info;
  Instance *instance = NEW(arena, Instance);
  *instance =
      (Instance){.decl = decl, .module = module, .variables = variables, .constraint = constraint};
  const TyCon *head =
      constraint->arg_count ? ty_head(arena, constraint->args[constraint->arg_count - 1]) : NULL;
  if (!map_has(&info->by_head, head))
    map_put(arena, &info->by_head, head, NEW(arena, InstanceVector));
  InstanceVector *rivals = map_get(&info->by_head, head);
  if (is_duplicate(checker, instance, rivals) ||
      (decl->strategy == STRATEGY_NEWTYPE && !find_derivation_source(checker, instance)))
    return NULL;
  if (!module->in_library || checker->modules->options->check_library)
    check_consistency(checker, instance);
  VECTOR_PUSH(arena, rivals, instance);
  VECTOR_PUSH(arena, &info->instances, instance);
  instance->methods = NEW_ARRAY(arena, Symbol *, info->selectors.count);
  instance->dictionary =
      global_new(checker, module, instance_name(constraint->head, head), decl->span, constraint);
  instance->dictionary->kind = SYMBOL_INSTANCE;
  instance->dictionary->instance = instance;
  return instance;
}

// Returns the head of an instance as a constraint, or null after noting an error.
static Ty *read_head(Checker *checker, const InstanceDecl *decl) {
  Arena *arena = checker->arena;
  TypeExpr *head = type_expr_apply(arena, decl->span, type_expr_name(arena, decl->class_name),
                                   decl->types.items, decl->types.count);
  TypeExpr *last = decl->infer_context ? derived_type(checker, decl) : NULL;
  if (decl->infer_context && !last)
    return NULL;
  Ty *constraint = read_type(checker, type_expr_apply(arena, decl->span, head, &last, last != NULL),
                             checker->constraint_kind);
  if (ty_has_unknown(arena, constraint))
    return NULL;
  const Module *home = constraint->head->entity->module;
  bool is_built_in = constraint->head->entity == find_known(checker, KNOWN_TYPEABLE) ||
                     home == find_known(checker, KNOWN_EQUALITY)->module;
  if (!is_built_in || home == checker->module)
    return constraint;
  if (decl->strategy == STRATEGY_WRITTEN)
    type_error(checker, decl->span, "the compiler provides all instances of '%s'",
               decl->class_name.name);
  return NULL;
}

static Instance *declare_instance(Checker *checker, Module *module, InstanceDecl *decl) {
  TyVector variables = type_variables_of(checker, decl->variables);
  Ty *constraint = read_head(checker, decl);
  TyVector context = read_context(checker, decl->context);
  Instance *instance =
      constraint ? add_instance(checker, module, decl, variables, constraint) : NULL;
  default_kinds(checker);
  if (instance) {
    instance->context = context;
    require_determined(checker, decl->span, variables, context, constraint);
  }
  return instance;
}

void declare_instances(Checker *checker, Module *module) {
  InstanceVector instances = {0};
  for (size_t i = 0; i < module->instances.count; i++) {
    Instance *instance = declare_instance(checker, module, module->instances.items[i]);
    module->instances.items[i]->typing = instance;
    if (instance)
      VECTOR_PUSH(checker->arena, &instances, instance);
  }
  infer_contexts(checker, instances);
  for (size_t i = 0; i < instances.count; i++) {
    const Instance *instance = instances.items[i];
    instance->dictionary->type =
        ty_forall(checker->arena, instance->variables, instance->context, instance->constraint);
  }
}

// Returns a superclass or the type of a method, at the instance's types.
static Ty *instance_field_type(Arena *arena, const Instance *instance, const Symbol *selector) {
  return ty_substitute(arena, selector->type->body, selector->owner->params,
                       instance->constraint->args);
}

// Newtypes are nothing in Core, so the method at the type inside one serves as it is.
static Node *borrowed_method(Checker *checker, const Instance *instance, Symbol *selector,
                             Ty *type) {
  Arena *arena = checker->arena;
  Span span = instance->decl->span;
  Node *call = node_symbol(arena, selector, span);
  VECTOR_PUSH(arena, &call->dictionaries, want(checker, instance->source, span, "deriving"));
  call->type = type;
  if (instance->decl->via)
    want(checker,
         known_pair(checker, KNOWN_COERCIBLE,
                    ty_substitute(arena, selector->type->body, selector->owner->params,
                                  instance->source->args),
                    type),
         span, "deriving");
  return call;
}

// A default with a signature of its own may need more than the class, and only this instance can
// tell whether that is there. Appends the dictionaries that the method takes to `params`.
static Node *default_call(Checker *checker, Instance *instance, const Symbol *selector, Ty *type,
                          EvidenceVector *params) {
  Arena *arena = checker->arena;
  Span span = instance->decl->span;
  Symbol *fallback = selector->owner->class_info->defaults[selector->entity->method.index];
  if (!fallback)
    return node_failure_as(arena, FAILS_WITHOUT_METHOD,
                           arena_format(arena,
                                        "No instance nor default method for class operation %s",
                                        selector->name),
                           span, type);
  Evidence *own = evidence_new(arena, EVIDENCE_INSTANCE, instance->constraint);
  own->instance = instance;
  own->context = *params;
  Instantiation chosen = {0};
  VECTOR_PUSH(arena, &chosen.dictionaries, own);
  if (selector->entity->method.default_signature) {
    type = skolemise(checker, type, span, params);
    Ty *offered = ty_substitute(arena, fallback->type->body, selector->owner->params,
                                instance->constraint->args);
    expect_type(checker, span, type,
                instantiate(checker, offered, span,
                            arena_format(arena, "default %s", selector->name), &chosen));
  }
  Node *call = node_symbol(arena, fallback, span);
  call->type = type;
  call->dictionaries = chosen.dictionaries;
  return call;
}

Node *inherited_method(Checker *checker, const Symbol *method) {
  Instance *instance = method->instance;
  Symbol *selector = instance->constraint->head->class_info->selectors.items[method->index];
  Ty *type = instance_field_type(checker->arena, instance, selector);
  SavedScope enclosing = enter_scope(checker);
  EvidenceVector params = {0};
  open_signature(checker, instance->dictionary->type, method->span, &params);
  Node *body = instance->decl->strategy == STRATEGY_NEWTYPE
                   ? borrowed_method(checker, instance, selector, type)
                   : default_call(checker, instance, selector, type, &params);
  leave_scope(checker, enclosing);
  return node_abstract(checker->arena, params, body);
}

Symbol *instance_method(Checker *checker, Instance *instance, const Symbol *selector) {
  if (instance->methods[selector->index])
    return instance->methods[selector->index];
  Arena *arena = checker->arena;
  const InstanceDecl *decl = instance->decl;
  complete_instance(checker->modules, instance->module, instance->decl);
  Ty *type = ty_forall(arena, instance->variables, instance->context,
                       instance_field_type(arena, instance, selector));
  Symbol *method = global_new(checker, instance->module, intern_format("$c%s", selector->name),
                              decl->span, type);
  for (size_t i = 0; i < decl->methods.count; i++)
    if (decl->methods.items[i]->method == selector->entity) {
      method->definition = decl->methods.items[i];
      method->entity = method->definition->variables.items[0];
      method->span = method->entity->span;
    }
  method->instance = instance;
  method->index = selector->index;
  return instance->methods[selector->index] = method;
}

Node *instance_value(Checker *checker, Instance *instance) {
  Arena *arena = checker->arena;
  Span span = instance->decl->span;
  const TyCon *class_tycon = instance->constraint->head;
  const Class *info = class_tycon->class_info;
  SavedScope enclosing = enter_scope(checker);
  EvidenceVector params = {0};
  open_signature(checker, instance->dictionary->type, span, &params);
  NodeVector fields = {0};
  for (size_t i = 0; i < info->selectors.count; i++) {
    const Symbol *selector = info->selectors.items[i];
    Ty *type = instance_field_type(arena, instance, selector);
    Node *field;
    if (i < info->superclasses.count) {
      const char *cause = arena_format(arena, "instance %s", class_tycon->name);
      field = node_dictionary(arena, want_superclass(checker, type, span, cause), span);
    } else {
      field = node_symbol(arena, instance_method(checker, instance, selector), span);
      field->type = type;
      field->dictionaries = params;
    }
    VECTOR_PUSH(arena, &fields, field);
  }
  leave_scope(checker, enclosing);
  Node *constructor = node_symbol(arena, class_tycon->constructors.items[0], span);
  return node_abstract(
      arena, params,
      node_apply(arena, constructor, fields.items, fields.count, instance->constraint));
}
