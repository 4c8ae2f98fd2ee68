// Checks patterns, and turns those that match lazily into bindings.
#include "frontend/source/build.h"
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"

void require_lifted(Checker *checker, const Symbol *symbol, const char *place) {
  Ty *type = ty_view(checker->arena, symbol->type);
  if (type->kind == TY_UNKNOWN)
    type->lifted = true;
  else if (ty_is_unlifted(checker->arena, type))
    type_error(checker, symbol->span, "'%s' has the unlifted type '%s', so it cannot be bound %s",
               symbol->name, show_one_ty(checker->arena, symbol->type), place);
}

// Like expect_type, but a pattern may also reveal that an unknown type is a polymorphic one.
static void reveal_type(Checker *checker, Span span, Ty *expected, Ty *found) {
  Ty *view = ty_view(checker->arena, expected);
  if (view->kind == TY_UNKNOWN && ty_view(checker->arena, found)->kind == TY_FORALL) {
    lower_levels(checker->arena, found, view->level);
    view->link = found;
  } else {
    expect_type(checker, span, expected, found);
  }
}

// A variable that a definition binds has its symbol already, since the right side may use it.
static Symbol *bind_variable(Checker *checker, Entity *variable, Ty *type) {
  if (!variable->definition)
    return bind_symbol(checker, variable, type);
  Symbol *symbol = symbol_of(checker, variable);
  if (!variable->signature || ty_view(checker->arena, type)->kind == TY_FORALL) {
    reveal_type(checker, variable->span, symbol->type, type);
    return symbol;
  }
  EvidenceVector params = {0};
  Ty *declared = open_signature(checker, symbol->type, variable->span, &params);
  if (params.count > 0)
    type_error(checker, variable->span,
               "'%s' is bound by a pattern, so its type cannot have a context", variable->name);
  expect_type(checker, variable->span, type, declared);
  return symbol;
}

static TypedPat *check_named(Checker *checker, const Pat *pat, Ty *expected,
                             PatternBinders *bound) {
  Symbol *symbol = bind_variable(checker, pat->variable, expected);
  TypedPat *inner = pat->kind == PAT_AS
                        ? check_pattern(checker, pat->inner, expected, bound)
                        : typed_pat_new(checker->arena, TYPED_PAT_ANY, pat->span, expected);
  TypedPat *pattern = typed_pat_named(checker->arena, symbol, inner);
  VECTOR_PUSH(checker->arena, &bound->variables, pattern);
  return pattern;
}

// Makes the pattern that names the value, for its `view` to use.
static TypedPat *begin_view(Arena *arena, Span span, Ty *type) {
  TypedPat *pattern = typed_pat_new(arena, TYPED_PAT_VIEW, span, type);
  pattern->symbol = symbol_new(arena, intern("x"), span, type);
  return pattern;
}

static TypedPat *check_view(Checker *checker, const Pat *pat, Ty *expected, PatternBinders *bound) {
  Arena *arena = checker->arena;
  Ty *type = ty_function(arena, unknown_type(checker), unknown_type(checker));
  Node *function = check_term(checker, pat->view, type);
  expect_type(checker, pat->span, expected, type->args[0]);
  TypedPat *pattern = begin_view(arena, pat->span, expected);
  Node *value = node_symbol(arena, pattern->symbol, pat->span);
  pattern->view = node_apply(arena, function, &value, 1, type->args[1]);
  pattern->result = check_pattern(checker, pat->inner, type->args[1], bound);
  return pattern;
}

// P a b  ==>  ($mP -> (# (# a, b #) | #))
static TypedPat *check_synonym(Checker *checker, const Pat *pat, Ty *expected,
                               PatternBinders *bound) {
  Pat tuple = {PAT_UNBOXED_TUPLE, pat->span, .items = pat->constructor.args}, *parts = &tuple;
  const ConstructorDecl *synonym = pat->constructor.entity->constructor;
  Entity *found = synonym->success
                      ? synonym->success
                      : sum_type(checker->modules, 2)->data->constructors.items[0]->entity;
  Pat result = {PAT_CONSTRUCTOR, pat->span, .constructor = {found, {&parts, 1, 1}, NULL}};
  Term *matcher = term_entity(checker->arena, pat->span, synonym->matcher);
  return check_view(checker, pat_view(checker->arena, pat->span, matcher, &result), expected,
                    bound);
}

// An existential that `type` does not settle is a new variable.
bool enter_constructor(Checker *checker, const Symbol *constructor, const Ty *type, Ty **hidden) {
  Arena *arena = checker->arena;
  TyVector existentials = constructor->existentials, params = constructor->owner->params;
  Ty **indices = NEW_ARRAY(arena, Ty *, params.count);
  enter_scope(checker);
  for (size_t i = 0; constructor->indices && i < params.count; i++)
    if (constructor->indices[i]) {
      indices[i] = ty_substitute(arena, constructor->indices[i], params, type->args);
      ty_fit(arena, existentials, hidden, indices[i], type->args[i]);
    }
  for (size_t i = 0; i < existentials.count; i++)
    if (!hidden[i]) {
      hidden[i] = ty_variable(arena, existentials.items[i]->name, checker->level);
      hidden[i]->hidden_by = constructor->name;
    }
  bool possible = true;
  for (size_t i = 0; i < params.count; i++)
    possible &= !indices[i] || assume_equal(checker, type->args[i],
                                            ty_substitute(arena, indices[i], existentials, hidden));
  return possible;
}

static TypedPat *check_constructor(Checker *checker, const Pat *pat, Ty *expected,
                                   PatternBinders *bound) {
  Arena *arena = checker->arena;
  Symbol *constructor = symbol_of(checker, pat->constructor.entity);
  TyCon *owner = constructor->owner;
  Ty *type = ty_constructor(arena, owner, fresh_unknowns(checker, owner->params.count),
                            owner->params.count);
  for (size_t i = 0; owner->sort == TYCON_UNBOXED_SUM && i < type->arg_count; i++)
    type->args[i]->lifted = false;
  expect_type(checker, pat->span, expected, type);
  size_t count = constructor->fields.count, first = constructor->dictionary_count;
  Ty **hidden = NEW_ARRAY(arena, Ty *, constructor->existentials.count);
  if ((constructor->existentials.count || constructor->indices || first) &&
      !enter_constructor(checker, constructor, type, hidden) && !checker->in_generated_code)
    report_warning(checker->modules->diagnostics, pat->span,
                   "this pattern never matches, as '%s' builds no '%s'", constructor->name,
                   show_one_ty(arena, type));
  TypedPat **parts = NEW_ARRAY(arena, TypedPat *, count);
  size_t *order = pat->constructor.order ? NEW_ARRAY(arena, size_t, count) : NULL;
  for (size_t turn = 0; turn < count; turn++) {
    size_t i = order && turn >= first ? first + pat->constructor.order[turn - first] : turn;
    Ty *field = ty_substitute(arena, constructor->fields.items[i], owner->params, type->args);
    field = ty_substitute(arena, field, constructor->existentials, hidden);
    parts[i] = i < first
                   ? typed_pat_variable(arena, assume(checker, field, pat->span)->parameter.symbol)
                   : check_pattern(checker, pat->constructor.args.items[i - first], field, bound);
    if (order)
      order[turn] = i;
  }
  if (owner->sort == TYCON_NEWTYPE)
    return parts[0];
  TypedPat *pattern = typed_pat_constructor(arena, constructor, parts, pat->span, type);
  pattern->order = order;
  return pattern;
}

static TypedPat *list_pattern(Checker *checker, TypedPat *const *items, size_t count, Span span,
                              Ty *type) {
  Arena *arena = checker->arena;
  Symbol *cons = symbol_of(checker, checker->modules->cons);
  TypedPat *pattern =
      typed_pat_constructor(arena, symbol_of(checker, checker->modules->nil), NULL, span, type);
  for (size_t i = count; i-- > 0;)
    pattern = typed_pat_constructor(arena, cons, (TypedPat *[]){items[i], pattern}, span, type);
  return pattern;
}

static TypedPat *check_list(Checker *checker, const Pat *pat, Ty *expected, PatternBinders *bound) {
  Ty *element = unknown_lifted_type(checker);
  expect_type(checker, pat->span, expected, list_type(checker, element));
  TypedPat **items = NEW_ARRAY(checker->arena, TypedPat *, pat->items.count);
  for (size_t i = 0; i < pat->items.count; i++)
    items[i] = check_pattern(checker, pat->items.items[i], element, bound);
  return list_pattern(checker, items, pat->items.count, pat->span, expected);
}

static TypedPat *check_unboxed_tuple(Checker *checker, const Pat *pat, Ty *expected,
                                     PatternBinders *bound) {
  Arena *arena = checker->arena;
  size_t count = pat->items.count;
  Ty **types = NEW_ARRAY(arena, Ty *, count);
  for (size_t i = 0; i < count; i++)
    types[i] = unknown_type(checker);
  expect_type(checker, pat->span, expected, ty_unboxed_tuple(arena, types, count));
  TypedPat *pattern = typed_pat_new(arena, TYPED_PAT_UNBOXED_TUPLE, pat->span, expected);
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(arena, &pattern->parts,
                check_pattern(checker, pat->items.items[i], types[i], bound));
  return pattern;
}

// Returns the pattern that matches x if `compare x value` gives `result`.
static TypedPat *comparison_pattern(Checker *checker, Node *compare, Node *value, Ty *result) {
  Arena *arena = checker->arena;
  TypedPat *pattern = typed_pat_new(arena, TYPED_PAT_TEST, value->span, value->type);
  pattern->symbol = symbol_new(arena, intern("x"), value->span, value->type);
  Node *args[] = {node_symbol(arena, pattern->symbol, value->span), value};
  pattern->condition = node_apply(arena, compare, args, 2, result);
  return pattern;
}

static TypedPat *unboxed_pattern(Checker *checker, Node *value) {
  Arena *arena = checker->arena;
  AtomKind kind = value->atom.kind;
  if (kind == ATOM_DOUBLE || kind == ATOM_FLOAT) {
    Symbol *equal =
        known_symbol(checker, kind == ATOM_DOUBLE ? KNOWN_EQUAL_DOUBLES : KNOWN_EQUAL_FLOATS);
    return comparison_pattern(checker, node_symbol(arena, equal, value->span), value,
                              checker->primitives[PRIMITIVE_INT]);
  }
  if (kind == ATOM_STRING)
    type_error(checker, value->span, "an unboxed string cannot be a pattern");
  TypedPat *pattern = typed_pat_new(arena, TYPED_PAT_ATOM, value->span, value->type);
  pattern->atom = value->atom;
  return pattern;
}

// A negative literal stands for `negate` applied to the positive one.
static Node *negate_apart(Checker *checker, Node *number) {
  Literal *positive = COPY_ARRAY(checker->arena, Literal, number->literal, 1);
  positive->digits++;
  positive->fits &= positive->integer != INT64_MIN;
  positive->integer = (int64_t)(0 - (uint64_t)positive->integer);
  number->literal = positive;
  Evidence *evidence = want_class_of(checker, KNOWN_NEGATE, number->type, number->span, NULL);
  return node_apply(checker->arena, method_node(checker, KNOWN_NEGATE, evidence, number->span),
                    &number, 1, number->type);
}

static TypedPat *number_pattern(Checker *checker, Node *number) {
  if (number->literal->digits[0] == '-')
    number = negate_apart(checker, number);
  Evidence *evidence = want_class_of(checker, KNOWN_EQUAL, number->type, number->span, NULL);
  TypedPat *pattern =
      comparison_pattern(checker, method_node(checker, KNOWN_EQUAL, evidence, number->span), number,
                         known_type(checker, KNOWN_BOOL));
  pattern->number = number;
  return pattern;
}

static TypedPat *literal_pattern(Checker *checker, const Pat *pat, Ty *expected) {
  Arena *arena = checker->arena;
  Node *value = check_literal(checker, pat->literal, pat->span, expected);
  if (value->kind == NODE_ATOM)
    return unboxed_pattern(checker, value);
  if (value->kind == NODE_NUMBER)
    return number_pattern(checker, value);
  if (value->kind == NODE_LIST)
    return list_pattern(checker, NULL, 0, pat->span, expected);
  if (pat->literal->kind == LITERAL_CHAR) {
    TypedPat *field = unboxed_pattern(checker, value->apply.args.items[0]);
    return typed_pat_constructor(arena, value->apply.function->symbol, &field, pat->span, expected);
  }
  Node *equal = node_symbol(arena, known_symbol(checker, KNOWN_EQUAL_STRINGS), pat->span);
  return comparison_pattern(checker, equal, value, known_type(checker, KNOWN_BOOL));
}

// A polymorphic value is taken apart at one instance of its type, so it first gets its
// dictionaries.
static TypedPat *check_at_instance(Checker *checker, const Pat *pat, Ty *expected,
                                   PatternBinders *bound) {
  Arena *arena = checker->arena;
  Instantiation chosen = {0};
  Ty *instance = instantiate(checker, expected, pat->span, NULL, &chosen);
  TypedPat *inner = check_pattern(checker, pat, instance, bound);
  if (chosen.dictionaries.count == 0)
    return inner;
  TypedPat *pattern = begin_view(arena, pat->span, expected);
  pattern->view = node_supply(arena, node_symbol(arena, pattern->symbol, pat->span),
                              chosen.dictionaries, instance);
  pattern->result = inner;
  return pattern;
}

static TypedPat *check_typed(Checker *checker, const Pat *pat, Ty *expected,
                             PatternBinders *bound) {
  for (size_t i = 0; i < pat->type_variables.count; i++)
    typing_of(checker, pat->type_variables.items[i])->variable = unknown_lifted_type(checker);
  Ty *type = read_signature(checker, pat->type);
  if (ty_view(checker->arena, expected)->kind == TY_FORALL &&
      ty_view(checker->arena, type)->kind != TY_FORALL)
    return check_at_instance(checker, pat, expected, bound);
  reveal_type(checker, pat->span, expected, type);
  return check_pattern(checker, pat->inner, type, bound);
}

// ~pat  ==>  whole, with pat = whole bound around the body
static TypedPat *check_lazy(Checker *checker, const Pat *pat, Ty *expected, PatternBinders *bound) {
  Arena *arena = checker->arena;
  PatternBinders inside = {0};
  SavedScope enclosing = current_scope(checker);
  TypedPat *inner = check_pattern(checker, pat->inner, expected, &inside);
  if (checker->level > enclosing.level)
    type_error(
        checker, pat->span,
        "a lazy pattern cannot match a constructor that brings types or constraints with it");
  leave_scope(checker, enclosing);
  Symbol *whole = symbol_new(arena, intern("whole"), pat->span, expected);
  select_lazily(checker, inner, inside.variables, node_symbol(arena, whole, pat->span),
                &bound->lazy);
  for (size_t i = 0; i < inside.lazy.count; i++)
    VECTOR_PUSH(arena, &bound->lazy, inside.lazy.items[i]);
  TypedPat *pattern = typed_pat_variable(arena, whole);
  VECTOR_PUSH(arena, &bound->variables, pattern);
  return pattern;
}

TypedPat *check_pattern(Checker *checker, const Pat *pat, Ty *expected, PatternBinders *bound) {
  bool inspects = pat->kind == PAT_LITERAL || pat->kind == PAT_CONSTRUCTOR ||
                  pat->kind == PAT_LIST || pat->kind == PAT_VIEW;
  if (inspects && ty_view(checker->arena, expected)->kind == TY_FORALL)
    return check_at_instance(checker, pat, expected, bound);
  switch (pat->kind) {
  case PAT_WILDCARD:
    return typed_pat_new(checker->arena, TYPED_PAT_ANY, pat->span, expected);
  case PAT_VARIABLE:
  case PAT_AS:
    return check_named(checker, pat, expected, bound);
  case PAT_LITERAL:
    return literal_pattern(checker, pat, expected);
  case PAT_VIEW:
    return check_view(checker, pat, expected, bound);
  case PAT_CONSTRUCTOR:
    if (pat->constructor.entity->constructor->matcher)
      return check_synonym(checker, pat, expected, bound);
    return check_constructor(checker, pat, expected, bound);
  case PAT_LIST:
    return check_list(checker, pat, expected, bound);
  case PAT_UNBOXED_TUPLE:
    return check_unboxed_tuple(checker, pat, expected, bound);
  case PAT_LAZY:
    return check_lazy(checker, pat, expected, bound);
  case PAT_BANG:
    return typed_pat_bang(checker->arena, check_pattern(checker, pat->inner, expected, bound));
  case PAT_TYPED:
    return check_typed(checker, pat, expected, bound);
  case PAT_PARSED:
    break;
  }
  internal_error("a pattern reached inference unresolved");
}

Node **bind_lazy_parts(Checker *checker, const PatternBinders *bound, Node **hole, Ty *result) {
  if (bound->lazy.count == 0)
    return hole;
  *hole = node_new(checker->arena, NODE_LET, bound->lazy.items[0].symbol->span, result);
  (*hole)->let.equations = bound->lazy;
  return &(*hole)->let.body;
}
