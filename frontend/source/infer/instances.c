// Instances: their heads, the contexts of derived ones, and the dictionaries that they define.
//
//   instance Eq a => Eq [a] where       $c==     = \d -> ...
//     (==) = ...                  ==>   $c/=     = \d -> $dm/= ($fEqList d)
//                                       $fEqList = \d -> C:Eq ($c== d) ($c/= d)
#include "frontend/source/infer/checker.h"

#include "frontend/source/infer/ty_print.h"
#include <string.h>

// A derived context that is still changing after this many rounds never will stop.
enum { MOST_DERIVING_ROUNDS = 50 };

static Name dictionary_name(const TyCon *class_tycon, const TyCon *head) {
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

// Adds the instance to its class, and tells whether it was the first with its head.
static bool register_instance(Checker *checker, Instance *instance) {
  Arena *arena = checker->arena;
  Map *by_head = &instance->constraint->head->class_info->instances;
  const TyCon *head = ty_head(arena, instance->constraint->args[0]);
  if (!map_has(by_head, head))
    map_put(arena, by_head, head, NEW(arena, InstanceVector));
  InstanceVector *rivals = map_get(by_head, head);
  for (size_t i = 0; i < rivals->count; i++) {
    const Instance *rival = rivals->items[i];
    if (!instance_covers(arena, rival, instance) || !instance_covers(arena, instance, rival))
      continue;
    fault(checker, instance->decl->span, "duplicate instance '%s'\nthe other is %s %s",
          show_one_ty(arena, instance->constraint), rival->module->in_library ? "in" : "at",
          rival->module->in_library ? rival->module->name
                                    : span_describe(arena, rival->decl->span));
    return false;
  }
  VECTOR_PUSH(arena, rivals, instance);
  return true;
}

static Instance *declare_instance(Checker *checker, Module *module, const InstanceDecl *decl) {
  Arena *arena = checker->arena;
  Entity *class_entity = decl->class_name.entity;
  TyCon *class_tycon = tycon_of(checker, class_entity);
  Instance *instance = NEW(arena, Instance);
  *instance = (Instance){.decl = decl, .module = module};
  instance->variables = type_variables_of(checker, decl->variables);
  Ty *type = read_type(checker, decl->type, class_entity->typing->kind->args[0]);
  instance->context = read_context(checker, decl->context);
  default_kinds(checker);
  require_determined(checker, decl->span, instance->variables, instance->context, type);
  instance->constraint = ty_constructor(arena, class_tycon, &type, 1);
  if (ty_view(arena, type)->kind == TY_FORALL) {
    fault(checker, decl->type->span, "an instance cannot be at a polymorphic type");
    return NULL;
  }
  if (ty_has_unknown(arena, type) || !register_instance(checker, instance))
    return NULL;
  instance->methods = NEW_ARRAY(arena, Symbol *, class_tycon->class_info->selectors.count);
  instance->dictionary = global_new(
      checker, module, dictionary_name(class_tycon, ty_head(arena, type)), decl->span, NULL);
  instance->dictionary->kind = SYMBOL_INSTANCE;
  instance->dictionary->instance = instance;
  return instance;
}

// Wants the class at each field's type, with unknowns in the place of the type's parameters.
static void want_fields(Checker *checker, const Instance *instance, Ty *const *unknowns) {
  Arena *arena = checker->arena;
  const TyCon *data = tycon_of(checker, instance->decl->derived_for->entity);
  for (size_t i = 0; i < data->constructors.count; i++) {
    TyVector fields = data->constructors.items[i]->fields;
    for (size_t j = 0; j < fields.count; j++) {
      if (ty_is_unlifted(arena, fields.items[j]))
        continue;
      Ty *field = ty_substitute(arena, fields.items[j], instance->variables, unknowns);
      want(checker, ty_constructor(arena, instance->constraint->head, &field, 1),
           instance->decl->span, "deriving");
    }
  }
}

// Recomputes a derived context from those of the others, and tells whether it has changed.
static bool refine_context(Checker *checker, Instance *instance) {
  Arena *arena = checker->arena;
  TyVector unknowns = {0}, needed = {0};
  for (size_t i = 0; i < instance->variables.count; i++)
    VECTOR_PUSH(arena, &unknowns, unknown_lifted_type(checker));
  size_t first_wanted = checker->wanted.count, fault_count = checker->faults.count;
  want_fields(checker, instance, unknowns.items);
  simplify_wanted(checker, first_wanted);
  for (size_t i = first_wanted; i < checker->wanted.count; i++)
    VECTOR_PUSH(arena, &needed,
                ty_substitute(arena, checker->wanted.items[i]->constraint, unknowns,
                              instance->variables.items));
  checker->wanted.count = first_wanted;
  checker->faults.count = fault_count; // Checking the methods finds them again.

  TyVector old = instance->context;
  instance->context = minimal_context(checker, needed);
  bool changed = old.count != instance->context.count;
  for (size_t i = 0; i < old.count && !changed; i++) {
    changed = true;
    for (size_t j = 0; j < old.count; j++)
      changed &= !ty_equal(arena, old.items[i], instance->context.items[j]);
  }
  return changed;
}

// Starts from empty contexts and grows them to a fixed point, as chapter 11 of the Report says.
static void infer_contexts(Checker *checker, InstanceVector instances) {
  const Instance *changed = NULL;
  for (int round = 0; round == 0 || changed; round++) {
    if (round == MOST_DERIVING_ROUNDS) {
      fault(checker, changed->decl->span, "cannot infer a context for the derived instance '%s'",
            show_one_ty(checker->arena, changed->constraint));
      return;
    }
    changed = NULL;
    for (size_t i = 0; i < instances.count; i++) {
      Instance *instance = instances.items[i];
      if (instance->decl->infer_context && instance->variables.count > 0 &&
          refine_context(checker, instance))
        changed = instance;
    }
  }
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

// Returns the type of one field of the instance's dictionary.
static Ty *field_type(Arena *arena, const Instance *instance, const Symbol *selector) {
  return ty_substitute(arena, selector->type->body, selector->owner->params,
                       instance->constraint->args);
}

// Returns the definition of a method that the instance leaves out.
static Node *inherited_method(Checker *checker, Instance *instance, const Symbol *selector) {
  Arena *arena = checker->arena;
  Span span = instance->decl->span;
  Ty *type = field_type(arena, instance, selector);
  Evidence *own = NEW(arena, Evidence);
  *own = (Evidence){.kind = EVIDENCE_INSTANCE, .constraint = instance->constraint};
  own->instance = instance;
  for (size_t i = 0; i < instance->context.count; i++)
    VECTOR_PUSH(arena, &own->context, parameter_new(checker, instance->context.items[i], span, 0));

  Symbol *fallback = selector->owner->class_info->defaults[selector->entity->method.index];
  if (!fallback) {
    const char *message = arena_format(
        arena, "No instance nor default method for class operation %s", selector->name);
    return node_abstract(arena, own->context, node_failure(arena, message, span, type));
  }
  Node *call = node_symbol(arena, fallback, span);
  call->type = type;
  VECTOR_PUSH(arena, &call->dictionaries, own);
  return node_abstract(arena, own->context, call);
}

Symbol *instance_method(Checker *checker, Instance *instance, const Symbol *selector) {
  if (instance->methods[selector->index])
    return instance->methods[selector->index];
  Arena *arena = checker->arena;
  const InstanceDecl *decl = instance->decl;
  Ty *type = ty_forall(arena, instance->variables, instance->context,
                       field_type(arena, instance, selector));
  Symbol *method = global_new(checker, instance->module, intern_format("$c%s", selector->name),
                              decl->span, type);
  for (size_t i = 0; i < decl->methods.count; i++)
    if (decl->methods.items[i]->method == selector->entity) {
      method->definition = decl->methods.items[i];
      method->entity = method->definition->variables.items[0];
      method->span = method->entity->span;
    }
  if (!method->definition)
    method->value = inherited_method(checker, instance, selector);
  return instance->methods[selector->index] = method;
}

Node *instance_value(Checker *checker, Instance *instance) {
  Arena *arena = checker->arena;
  Span span = instance->decl->span;
  const TyCon *class_tycon = instance->constraint->head;
  const Class *info = class_tycon->class_info;
  Enclosing enclosing = enter_scope(checker);
  EvidenceVector params = {0};
  open_signature(checker, instance->dictionary->type, span, &params);
  NodeVector fields = {0};
  for (size_t i = 0; i < info->selectors.count; i++) {
    const Symbol *selector = info->selectors.items[i];
    Ty *type = field_type(arena, instance, selector);
    Node *field;
    if (i < info->superclasses.count) {
      const char *cause = arena_format(arena, "instance %s", class_tycon->name);
      field = node_dictionary(arena, want(checker, type, span, cause), span);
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
