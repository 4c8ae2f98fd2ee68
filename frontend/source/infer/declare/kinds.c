// Translates the types that the user wrote, and infers their kinds on the way.
//
// Kinds are types over three constants: `*` for lifted types, `#` for unlifted ones, and
// `Constraint`. A type that is ill-kinded becomes one that agrees with all, so that it causes no
// further errors.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/ty_print.h"
#include <string.h>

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

void generalise_kind(Checker *checker, Entity *type) {
  Arena *arena = checker->arena;
  TyVector unknowns = {0}, variables = {0};
  for (size_t i = 0; i < checker->unknown_kinds.count; i++)
    if (ty_mentions(arena, type->typing->kind, checker->unknown_kinds.items[i])) {
      VECTOR_PUSH(arena, &unknowns, checker->unknown_kinds.items[i]);
      VECTOR_PUSH(arena, &variables, ty_variable(arena, "k", 0));
    }
  type->typing->kind =
      ty_forall(arena, variables, (TyVector){0},
                ty_substitute(arena, type->typing->kind, unknowns, variables.items));
}

// Returns the kind of one use of a type or a class.
static Ty *kind_of(Checker *checker, Entity *entity) {
  tycon_of(checker, entity);
  Ty *kind = entity->typing->kind;
  if (kind->kind != TY_FORALL)
    return kind;
  Ty **unknowns = NEW_ARRAY(checker->arena, Ty *, kind->variables.count);
  for (size_t i = 0; i < kind->variables.count; i++)
    unknowns[i] = unknown_kind(checker);
  return ty_substitute(checker->arena, kind->body, kind->variables, unknowns);
}

// A variable in a kind says nothing about it.
static Ty *read_kind(Checker *checker, const TypeExpr *kind) {
  if (kind->kind == TYPE_EXPR_FUNCTION)
    return ty_function(checker->arena, read_kind(checker, kind->function.param),
                       read_kind(checker, kind->function.result));
  const Entity *entity = kind->kind == TYPE_EXPR_NAME ? kind->name.entity : NULL;
  if (kind->kind == TYPE_EXPR_NAME && !entity)
    return strcmp(kind->name.name, "*") == 0 ? checker->lifted_kind : unknown_kind(checker);
  if (entity && entity->kind == ENTITY_SYNONYM)
    return read_kind(checker, entity->synonym->body);
  if (entity == find_known(checker, KNOWN_TYPE_KIND))
    return checker->lifted_kind;
  if (entity == find_known(checker, KNOWN_CONSTRAINT_KIND))
    return checker->constraint_kind;
  type_error(checker, kind->span,
             "a kind is made of Type, Constraint and arrows; other kinds are not supported (GHC's "
             "DataKinds)\n" VIA_GHC_HINT);
  return unknown_kind(checker);
}

static Ty *type_variable_of(Checker *checker, Entity *entity) {
  EntityTyping *typing = typing_of(checker, entity);
  if (!typing->variable)
    typing->variable = ty_variable(checker->arena, entity->name, 0);
  if (!typing->kind)
    typing->kind =
        entity->signature ? read_kind(checker, entity->signature) : unknown_kind(checker);
  return typing->variable;
}

TyVector type_variables_of(Checker *checker, EntityVector entities) {
  TyVector variables = {0};
  for (size_t i = 0; i < entities.count; i++)
    VECTOR_PUSH(checker->arena, &variables, type_variable_of(checker, entities.items[i]));
  return variables;
}

static Kinded ill_kinded(Checker *checker) {
  Ty *type = ty_unknown(checker->arena, 0, false);
  type->is_error = true;
  return (Kinded){type, unknown_kind(checker)};
}

static size_t count_arrows(Arena *arena, Ty *kind) {
  size_t count = 0;
  for (const Ty *function; (function = ty_as_function(arena, kind)); count++)
    kind = function->args[1];
  return count;
}

static Ty *result_kind(Arena *arena, Ty *kind) {
  for (const Ty *function; (function = ty_as_function(arena, kind));)
    kind = function->args[1];
  return ty_view(arena, kind);
}

size_t last_parameter_arity(Checker *checker, Entity *class_entity) {
  Ty *kind = kind_of(checker, class_entity), *last = checker->lifted_kind;
  for (const Ty *function; (function = ty_as_function(checker->arena, kind));
       kind = function->args[1])
    last = function->args[0];
  return count_arrows(checker->arena, last);
}

static void kind_error(Checker *checker, Span span, Kinded found, Ty *expected) {
  Arena *arena = checker->arena;
  TyPrinter printer = {.arena = arena};
  const char *type = show_ty(&printer, found.type);
  size_t has = count_arrows(arena, found.kind), needs = count_arrows(arena, expected);
  const TyCon *head = ty_head(arena, found.type);
  bool is_class = result_kind(arena, found.kind) == checker->constraint_kind,
       needs_class = result_kind(arena, expected) == checker->constraint_kind;
  if (is_class && !needs_class && head)
    type_error(
        checker, span,
        "expected a type, but '%s' is a class\na constraint stands before '=>', as in '%s a => a'",
        head->name, head->name);
  else if (needs_class && !is_class)
    type_error(checker, span, "expected a class, but '%s' is a type%s", head ? head->name : type,
               head ? "" : " variable");
  else if (ty_view(arena, found.kind) == checker->unlifted_kind)
    type_error(checker, span, "'%s' is unlifted, and only a lifted type can stand here", type);
  else if (has > needs && ty_view(arena, expected)->kind != TY_UNKNOWN)
    type_error(checker, span, "'%s' needs %zu more type argument%s\nexpected kind '%s', found '%s'",
               type, has - needs, has - needs == 1 ? "" : "s", show_ty(&printer, expected),
               show_ty(&printer, found.kind));
  else
    type_error(checker, span, "expected a type of kind '%s', but '%s' has kind '%s'",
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
    type_error(checker, type->span, "the synonym '%s' needs %zu type argument%s, but has %zu",
               head->name, head->params.count, head->params.count == 1 ? "" : "s", arg_count);
    return ill_kinded(checker);
  }
  return (Kinded){ty_constructor(checker->arena, head, NULL, 0), kind_of(checker, entity)};
}

static Kinded infer_kind(Checker *checker, const TypeExpr *type);

static Kinded read_application(Checker *checker, const TypeExpr *type) {
  Arena *arena = checker->arena;
  const TypeExpr *head = type->apply.head;
  TypeExprVector args = type->apply.args;
  Kinded result = head->kind == TYPE_EXPR_NAME ? read_name(checker, head, args.count)
                                               : infer_kind(checker, head);
  if (result.type->kind == TY_UNKNOWN && result.type->is_error)
    return result;
  bool is_sum = result.type->kind == TY_CONSTRUCTOR && result.type->head->sort == TYCON_UNBOXED_SUM;
  for (size_t i = 0; i < args.count; i++) {
    Ty *kind = ty_view(arena, result.kind);
    if (kind->kind == TY_UNKNOWN)
      kind->link = ty_function(arena, unknown_kind(checker), unknown_kind(checker));
    const Ty *function = ty_as_function(arena, kind);
    if (!function) {
      type_error(checker, args.items[i]->span, "'%s' takes no %stype argument",
                 show_one_ty(arena, result.type), i ? "further " : "");
      return ill_kinded(checker);
    }
    Ty *arg = read_type(checker, args.items[i], is_sum ? NULL : function->args[0]);
    if (ty_view(arena, arg)->kind == TY_FORALL) {
      type_error(checker, args.items[i]->span, "a type argument cannot be polymorphic");
      return ill_kinded(checker);
    }
    result = (Kinded){ty_apply(arena, result.type, arg), function->args[1]};
  }
  return result;
}

// Tells whether the type is a tuple that stands for constraints: either its place says so, or its
// first component does.
static bool is_constraint_tuple(Checker *checker, const TypeExpr *type, Ty *kind) {
  const TypeExpr *head = type->kind == TYPE_EXPR_APPLY ? type->apply.head : type;
  if (!kind || head->kind != TYPE_EXPR_NAME || *head->name.name != '(' || head->name.name[1] == '#')
    return false;
  if (ty_view(checker->arena, kind)->kind != TY_UNKNOWN || head == type)
    return ty_view(checker->arena, kind) == checker->constraint_kind;
  const TypeExpr *first = type->apply.args.items[0];
  if (is_constraint_tuple(checker, first, kind))
    return true;
  first = first->kind == TYPE_EXPR_APPLY ? first->apply.head : first;
  return first->kind == TYPE_EXPR_NAME &&
         result_kind(checker->arena, read_name(checker, first, SIZE_MAX).kind) ==
             checker->constraint_kind;
}

// (c, d, e)  ==>  Both c (Both d e)
static Kinded read_constraint_tuple(Checker *checker, const TypeExpr *type) {
  Ty *whole = NULL;
  for (size_t i = type->kind == TYPE_EXPR_APPLY ? type->apply.args.count : 0; i-- > 0;) {
    Ty *part = read_type(checker, type->apply.args.items[i], checker->constraint_kind);
    whole = whole ? known_pair(checker, KNOWN_BOTH, part, whole) : part;
  }
  return (Kinded){whole ? whole : known_type(checker, KNOWN_TRIVIAL), checker->constraint_kind};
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
  case TYPE_EXPR_KINDED: {
    Ty *kind = read_kind(checker, type->components.items[1]);
    return (Kinded){read_type(checker, type->components.items[0], kind), kind};
  }
  case TYPE_EXPR_WILDCARD:
    return (Kinded){unknown_lifted_type(checker), unknown_kind(checker)};
  case TYPE_EXPR_UNREAD:
  case TYPE_EXPR_OPERATORS:
    internal_error("a type reached inference unresolved");
  case TYPE_EXPR_FORALL:
    break;
  }
  return read_forall(checker, &type->forall, type->span);
}

Ty *read_type(Checker *checker, const TypeExpr *type, Ty *kind) {
  Kinded found = is_constraint_tuple(checker, type, kind) ? read_constraint_tuple(checker, type)
                                                          : infer_kind(checker, type);
  if (!kind && ty_view(checker->arena, found.kind) == checker->unlifted_kind)
    return found.type;
  kind = kind ? kind : checker->lifted_kind;
  Mismatch mismatch;
  if (unify(checker->arena, kind, found.kind, &mismatch))
    return found.type;
  if (mismatch.kind == MISMATCH_INFINITE)
    type_error(checker, type->span, "'%s' would need an infinite kind here",
               show_one_ty(checker->arena, found.type));
  else
    kind_error(checker, type->span, found, kind);
  return ill_kinded(checker).type;
}

// Tuples are taken apart, also behind synonyms, so that each class has a dictionary of its own.
static void add_constraint(Checker *checker, Ty *constraint, TyVector *constraints) {
  constraint = ty_expand(checker->arena, constraint);
  if (is_known_type(checker, constraint, KNOWN_BOTH) ||
      is_known_type(checker, constraint, KNOWN_TRIVIAL))
    for (size_t i = 0; i < constraint->arg_count; i++)
      add_constraint(checker, constraint->args[i], constraints);
  else if (!ty_has_unknown_head(checker->arena, constraint))
    VECTOR_PUSH(checker->arena, constraints, constraint);
}

// Notes the errors that say more than one about kinds would.
static bool may_be_constraint(Checker *checker, const TypeExpr *type) {
  const TypeExpr *head = type->kind == TYPE_EXPR_APPLY ? type->apply.head : type;
  const Entity *entity = head->kind == TYPE_EXPR_NAME ? head->name.entity : NULL;
  if (type->kind == TYPE_EXPR_FORALL)
    type_error(checker, type->span,
               "a quantified constraint with a context of its own is not supported (GHC's "
               "QuantifiedConstraints)\n" VIA_GHC_HINT);
  else if (entity && entity->kind == ENTITY_DATA && *entity->name != '(')
    type_error(checker, head->span, "expected a class, but '%s' is a type", entity->name);
  else
    return true;
  return false;
}

// forall a. (C a, D a)  ==>  forall a. C a, forall a. D a
static void add_quantified_constraints(Checker *checker, Forall forall, TyVector *constraints) {
  TyVector variables = type_variables_of(checker, forall.variables);
  TyVector bodies = read_context(checker, (TypeExprVector){&forall.body, 1, 1});
  for (size_t i = 0; i < bodies.count; i++)
    VECTOR_PUSH(checker->arena, constraints,
                ty_forall(checker->arena, variables, (TyVector){0}, bodies.items[i]));
}

TyVector read_context(Checker *checker, TypeExprVector context) {
  TyVector constraints = {0};
  for (size_t i = 0; i < context.count; i++)
    if (context.items[i]->kind == TYPE_EXPR_FORALL && !context.items[i]->forall.context.count)
      add_quantified_constraints(checker, context.items[i]->forall, &constraints);
    else if (may_be_constraint(checker, context.items[i]))
      add_constraint(checker, read_type(checker, context.items[i], checker->constraint_kind),
                     &constraints);
  return constraints;
}

Ty *read_signature(Checker *checker, const TypeExpr *type) {
  Ty *result = read_type(checker, type, NULL);
  default_kinds(checker);
  return result;
}
