// The signatures of a pattern synonym's matcher and builder (see syntax/parse_synonym.c).
//
//   pattern P :: C a => a -> b -> T a b   ==>   $mP :: C a => T a b -> (# (# a, b #) | (# #) #)
//
// A synonym that provides types or constraints to its match cannot do so through a sum, so its
// matcher returns a GADT that is made for it:
//
//   pattern Q :: () => Show b => b -> T a   ==>   $mQ :: T a -> Match (T a)
//                                                 data Match t where
//                                                   Q       :: Show b => (# b #) -> Match (T a)
//                                                   NoMatch :: (# #) -> Match t
#include "frontend/source/resolve/resolver.h"

static ConstructorDecl *add_outcome(Arena *arena, DataDecl *data, Name name, TypeExpr *payload) {
  ConstructorDecl *outcome = NEW(arena, ConstructorDecl);
  attach_constructor(arena, data, outcome,
                     entity_new(arena, ENTITY_CONSTRUCTOR, name, data->entity->span));
  outcome->entity->module = data->entity->module;
  VECTOR_PUSH(arena, &outcome->fields, (FieldDecl){.type = payload});
  return outcome;
}

// Returns that GADT at `subject`, and makes the matcher's two clauses build it.
static TypeExpr *outcome_type(Arena *arena, const Entity *entity, TypeExpr *const payloads[2],
                              TypeExpr *subject) {
  ConstructorDecl *synonym = entity->constructor;
  const Forall *required = &entity->signature->forall;
  const Forall *provided =
      required->body->kind == TYPE_EXPR_FORALL ? &required->body->forall : &(Forall){0};
  DataDecl *data = NEW(arena, DataDecl);
  data->entity =
      entity_new(arena, ENTITY_DATA, intern_format("Match'%u", entity->span.start), entity->span);
  data->entity->data = data;
  data->entity->module = entity->module;
  VECTOR_PUSH(arena, &data->params,
              entity_new(arena, ENTITY_TYPE_VARIABLE, intern("t"), entity->span));
  ConstructorDecl *success = add_outcome(arena, data, entity->name, payloads[0]);
  add_outcome(arena, data, intern_format("No%s", data->entity->name), payloads[1]);
  success->variables = (EntityVector)VECTOR_COPY(arena, Entity *, required->variables.items,
                                                 required->variables.count);
  for (size_t i = 0; i < provided->variables.count; i++)
    VECTOR_PUSH(arena, &success->variables, provided->variables.items[i]);
  success->context = provided->context;
  success->result = type_expr_apply(
      arena, subject->span, type_expr_name(arena, reference_to(subject->span, data->entity)),
      &subject, 1);
  synonym->success = success->entity;
  for (size_t i = 0; i < 2; i++) {
    const Term *body = synonym->matcher->definition->clauses.items[i].bodies.items[0].body;
    body->apply.function->name.entity = data->constructors.items[i]->entity;
  }
  return success->result;
}

// Without a `forall`, a variable is existential if neither the subject's type nor the required
// context has it, as `x` in `pattern Step :: f x -> (x -> a) -> Plan f a`.
static bool has_implicit_existential(const Forall *required, const TypeExpr *subject) {
  for (size_t i = 0; !required->written && i < required->variables.count; i++) {
    bool is_universal = type_expr_names(subject, required->variables.items[i]);
    for (size_t j = 0; j < required->context.count; j++)
      is_universal |= type_expr_names(required->context.items[j], required->variables.items[i]);
    if (!is_universal)
      return true;
  }
  return false;
}

void sign_pattern_synonym(Resolver *resolver, const Entity *entity) {
  Arena *arena = resolver->arena;
  const ConstructorDecl *synonym = entity->constructor;
  TypeExpr *signature = entity->signature, *rest = signature->forall.body;
  Span span = signature->span;
  TypeExpr *payloads[] = {type_expr_new(arena, TYPE_EXPR_UNBOXED_TUPLE, span),
                          type_expr_new(arena, TYPE_EXPR_UNBOXED_TUPLE, span)};
  bool provides = rest->kind == TYPE_EXPR_FORALL;
  rest = provides ? rest->forall.body : rest;
  for (size_t i = 0; i < synonym->fields.count; i++, rest = rest->function.result) {
    if (rest->kind != TYPE_EXPR_FUNCTION) {
      report_error(resolver->diagnostics, span,
                   "the pattern synonym '%s' has %zu argument%s, but this type gives it %zu",
                   entity->name, synonym->fields.count, synonym->fields.count == 1 ? "" : "s", i);
      return;
    }
    VECTOR_PUSH(arena, &payloads[0]->components, rest->function.param);
  }
  provides |= has_implicit_existential(&signature->forall, rest);
  TypeExpr *sum = type_expr_name(arena, reference_to(span, sum_type(resolver->set, 2)));
  TypeExpr *result = provides ? outcome_type(arena, entity, payloads, rest)
                              : type_expr_apply(arena, span, sum, payloads, 2);
  synonym->matcher->signature = COPY_ARRAY(arena, TypeExpr, signature, 1);
  synonym->matcher->signature->forall.body = type_expr_function(arena, rest, result);
  if (synonym->builder)
    synonym->builder->signature = signature;
}
