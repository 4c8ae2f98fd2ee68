// Translates the types that the user wrote, and infers their kinds on the way.
//
// Kinds are types over three constants: `*` for lifted types, `#` for unlifted ones, and
// `Constraint`. A type that is ill-kinded becomes an unknown, so that it causes no further errors.
#include "frontend/source/infer/checker.h"

#include "frontend/source/infer/ty_print.h"

typedef struct {
  Ty *type, *kind;
} Kinded;

Ty *unknown_kind(Checker *checker) {
  Ty *kind = ty_unknown(checker->arena, 0, false);
  VECTOR_PUSH(checker->arena, &checker->unknown_kinds, kind);
  return kind;
}

void default_kinds(Checker *checker) {
  for (size_t i = 0; i < checker->unknown_kinds.count; i++)
    if (!checker->unknown_kinds.items[i]->link)
      checker->unknown_kinds.items[i]->link = checker->lifted_kind;
  checker->unknown_kinds.count = 0;
}

static Ty *type_variable_of(Checker *checker, Entity *entity) {
  EntityTyping *typing = typing_of(checker, entity);
  if (!typing->variable)
    typing->variable = ty_variable(checker->arena, entity->name, 0);
  if (!typing->kind)
    typing->kind = unknown_kind(checker);
  return typing->variable;
}

TyVector type_variables_of(Checker *checker, EntityVector entities) {
  TyVector variables = {0};
  for (size_t i = 0; i < entities.count; i++)
    VECTOR_PUSH(checker->arena, &variables, type_variable_of(checker, entities.items[i]));
  return variables;
}

static Kinded ill_kinded(Checker *checker) {
  return (Kinded){ty_unknown(checker->arena, 0, false), unknown_kind(checker)};
}

static size_t count_arrows(Arena *arena, Ty *kind) {
  size_t count = 0;
  for (const Ty *function; (function = ty_as_function(arena, kind)); count++)
    kind = function->args[1];
  return count;
}

static void fault_kind(Checker *checker, Span span, Kinded found, Ty *expected) {
  Arena *arena = checker->arena;
  TyPrinter printer = {.arena = arena};
  const char *type = show_ty(&printer, found.type);
  size_t has = count_arrows(arena, found.kind), needs = count_arrows(arena, expected);
  if (ty_view(arena, found.kind) == checker->unlifted_kind)
    fault(checker, span, "'%s' is unlifted, and only a lifted type can stand here", type);
  else if (has > needs && ty_view(arena, expected)->kind != TY_UNKNOWN)
    fault(checker, span, "'%s' needs %zu more type argument%s\nexpected kind '%s', found '%s'",
          type, has - needs, has - needs == 1 ? "" : "s", show_ty(&printer, expected),
          show_ty(&printer, found.kind));
  else
    fault(checker, span, "expected a type of kind '%s', but '%s' has kind '%s'",
          show_ty(&printer, expected), type, show_ty(&printer, found.kind));
}

static Kinded read_name(Checker *checker, const TypeExpr *type, size_t arg_count) {
  Entity *entity = type->name.entity;
  if (!entity)
    return ill_kinded(checker);
  if (entity->kind == ENTITY_TYPE_VARIABLE) {
    Ty *variable = type_variable_of(checker, entity);
    return (Kinded){variable, entity->typing->kind};
  }
  TyCon *head = tycon_of(checker, entity);
  if (head->sort == TYCON_SYNONYM && arg_count < head->params.count) {
    fault(checker, type->span, "the synonym '%s' needs %zu type argument%s, but has %zu",
          head->name, head->params.count, head->params.count == 1 ? "" : "s", arg_count);
    return ill_kinded(checker);
  }
  return (Kinded){ty_constructor(checker->arena, head, NULL, 0), entity->typing->kind};
}

static Kinded infer_kind(Checker *checker, const TypeExpr *type);

static Kinded read_application(Checker *checker, const TypeExpr *type) {
  Arena *arena = checker->arena;
  const TypeExpr *head = type->apply.head;
  TypeExprVector args = type->apply.args;
  Kinded result = head->kind == TYPE_EXPR_NAME ? read_name(checker, head, args.count)
                                               : infer_kind(checker, head);
  for (size_t i = 0; i < args.count; i++) {
    Ty *kind = ty_view(arena, result.kind);
    if (kind->kind == TY_UNKNOWN)
      kind->link = ty_function(arena, unknown_kind(checker), unknown_kind(checker));
    const Ty *function = ty_as_function(arena, kind);
    if (!function) {
      fault(checker, args.items[i]->span, "'%s' takes no %stype argument",
            show_one_ty(arena, result.type), i ? "further " : "");
      return ill_kinded(checker);
    }
    Ty *arg = read_type(checker, args.items[i], function->args[0]);
    if (ty_view(arena, arg)->kind == TY_FORALL) {
      fault(checker, args.items[i]->span, "a type argument cannot be polymorphic");
      return ill_kinded(checker);
    }
    result = (Kinded){ty_apply(arena, result.type, arg), function->args[1]};
  }
  return result;
}

void require_determined(Checker *checker, Span span, TyVector variables, TyVector context,
                        Ty *body) {
  Arena *arena = checker->arena;
  for (size_t i = 0; i < context.count && !ty_has_unknown(arena, body); i++)
    for (size_t j = 0; j < variables.count; j++)
      if (ty_mentions(arena, context.items[i], variables.items[j]) &&
          !ty_mentions(arena, body, variables.items[j]))
        fault(checker, span, "the constraint '%s' is ambiguous, since '%s' does not occur in '%s'",
              show_one_ty(arena, context.items[i]), variables.items[j]->name,
              show_one_ty(arena, body));
}

static Kinded read_forall(Checker *checker, const Forall *forall, Span span) {
  TyVector variables = type_variables_of(checker, forall->variables);
  TyVector context = read_context(checker, forall->context);
  Ty *body = read_type(checker, forall->body, NULL);
  require_determined(checker, span, variables, context, body);
  return (Kinded){ty_forall(checker->arena, variables, context, body), checker->lifted_kind};
}

static Kinded infer_kind(Checker *checker, const TypeExpr *type) {
  Arena *arena = checker->arena;
  TyVector parts = {0};
  switch (type->kind) {
  case TYPE_EXPR_NAME:
    return read_name(checker, type, 0);
  case TYPE_EXPR_APPLY:
    return read_application(checker, type);
  case TYPE_EXPR_FUNCTION: {
    Ty *param = read_type(checker, type->function.param, NULL);
    Ty *result = read_type(checker, type->function.result, NULL);
    return (Kinded){ty_function(arena, param, result), checker->lifted_kind};
  }
  case TYPE_EXPR_UNBOXED_TUPLE:
    for (size_t i = 0; i < type->components.count; i++)
      VECTOR_PUSH(arena, &parts, read_type(checker, type->components.items[i], NULL));
    return (Kinded){ty_unboxed_tuple(arena, parts.items, parts.count), checker->unlifted_kind};
  case TYPE_EXPR_FORALL:
    break;
  }
  return read_forall(checker, &type->forall, type->span);
}

Ty *read_type(Checker *checker, const TypeExpr *type, Ty *kind) {
  Kinded found = infer_kind(checker, type);
  if (!kind && ty_view(checker->arena, found.kind) == checker->unlifted_kind)
    return found.type;
  kind = kind ? kind : checker->lifted_kind;
  Clash clash;
  if (unify(checker->arena, kind, found.kind, &clash))
    return found.type;
  if (clash.kind == CLASH_INFINITE)
    fault(checker, type->span, "'%s' would need an infinite kind here",
          show_one_ty(checker->arena, found.type));
  else
    fault_kind(checker, type->span, found, kind);
  return ill_kinded(checker).type;
}

TyVector read_context(Checker *checker, TypeExprVector context) {
  TyVector constraints = {0};
  for (size_t i = 0; i < context.count; i++) {
    Ty *constraint = read_type(checker, context.items[i], checker->constraint_kind);
    if (constraint->kind == TY_CONSTRUCTOR)
      VECTOR_PUSH(checker->arena, &constraints, constraint);
  }
  return constraints;
}

Ty *read_signature(Checker *checker, const TypeExpr *type) {
  Ty *result = read_type(checker, type, NULL);
  default_kinds(checker);
  return result;
}
