// Bindings whose pattern is matched when one of its variables is first used.
//
//   (a, b) = e         ==>   whole = e
//                            a = case whole of (x, _) -> x
//                            b = case whole of (_, y) -> y
//
//   Just (a, b) = e    ==>   whole = case e of Just (x, y) -> (x, y)      and a and b as above
//
// Each variable is then a plain field selection, which the collector can perform by itself. Without
// that, an unevaluated `b` would keep all of `a` alive.
#include "frontend/source/infer/terms.h"

static const char FAILURE[] = "Non-exhaustive patterns in a binding";

static Node *match_once(Arena *arena, Node *value, TypedPat *pattern, Node *body) {
  Node *match = node_match(arena, value, FAILURE, pattern->span, body->type);
  match_add(arena, match, pattern, body);
  return match;
}

// Tells whether the pattern only names the fields of its type's only constructor.
static bool is_plain_product(const TypedPat *pattern) {
  if (pattern->kind != TYPED_PAT_CONSTRUCTOR || pattern->symbol->owner->constructors.count != 1)
    return false;
  for (size_t i = 0; i < pattern->parts.count; i++) {
    const TypedPat *part = pattern->parts.items[i];
    if ((part->kind == TYPED_PAT_NAMED ? part->inner : part)->kind != TYPED_PAT_ANY)
      return false;
  }
  return true;
}

// Makes `*value` a tuple of the variables' values, and returns the pattern that takes it apart.
static TypedPat *gather(Checker *checker, TypedPat *pattern, TypedPatVector variables,
                        Node **value) {
  Arena *arena = checker->arena;
  Span span = pattern->span;
  Symbol *tuple = symbol_of(checker, tuple_constructor(checker->modules, variables.count));
  NodeVector fields = {0};
  TyVector types = {0};
  TypedPatVector parts = {0};
  for (size_t i = 0; i < variables.count; i++) {
    Symbol *variable = variables.items[i]->symbol;
    VECTOR_PUSH(arena, &fields, node_symbol(arena, variable, span));
    VECTOR_PUSH(arena, &types, variable->type);
    VECTOR_PUSH(arena, &parts, typed_pat_variable(arena, variable));
  }
  Ty *type = ty_constructor(arena, tuple->owner, types.items, types.count);
  Node *body = node_apply(arena, node_symbol(arena, tuple, span), fields.items, fields.count, type);
  *value = match_once(arena, *value, pattern, body);
  return typed_pat_constructor(arena, tuple, parts.items, span, type);
}

// Gives the pattern's variables a second symbol each, and returns those that the body is to see. A
// view in the pattern has used the first already, which stays there unless a definition binds it.
static SymbolVector rename_variables(Checker *checker, TypedPatVector variables) {
  SymbolVector outer = {0};
  for (size_t i = 0; i < variables.count; i++) {
    TypedPat *named = variables.items[i];
    Symbol *symbol = named->symbol;
    require_lifted(checker, symbol, "lazily");
    if (symbol->entity && !symbol->entity->definition) {
      symbol = symbol->entity->typing->symbol = COPY_ARRAY(checker->arena, Symbol, symbol, 1);
      named->symbol->entity = NULL;
    } else {
      named->symbol = symbol_new(checker->arena, symbol->name, named->span, named->type);
    }
    VECTOR_PUSH(checker->arena, &outer, symbol);
  }
  return outer;
}

Symbol *select_lazily(Checker *checker, TypedPat *pattern, TypedPatVector variables, Node *value,
                      LetBindingVector *equations) {
  Arena *arena = checker->arena;
  Span span = pattern->span;
  SymbolVector outer = rename_variables(checker, variables);
  if (outer.count == 1 && !is_plain_product(pattern)) {
    Node *part = node_symbol(arena, variables.items[0]->symbol, span);
    VECTOR_PUSH(arena, equations,
                (LetBinding){outer.items[0], match_once(arena, value, pattern, part)});
    return NULL;
  }
  if (!is_plain_product(pattern) && outer.count <= MAX_TUPLE_SIZE)
    pattern = gather(checker, pattern, variables, &value);
  Symbol *whole = symbol_new(arena, intern("whole"), span, value->type);
  VECTOR_PUSH(arena, equations, (LetBinding){whole, value});
  for (size_t i = 0; i < outer.count; i++) {
    Node *part = node_symbol(arena, variables.items[i]->symbol, span);
    Node *selection = match_once(arena, node_symbol(arena, whole, span), pattern, part);
    VECTOR_PUSH(arena, equations, (LetBinding){outer.items[i], selection});
  }
  return whole;
}
