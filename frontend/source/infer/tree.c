// Building the typed tree.
#include "frontend/source/infer/tree.h"

Symbol *symbol_new(Arena *arena, Name name, Span span, Ty *type) {
  Symbol *symbol = NEW(arena, Symbol);
  *symbol = (Symbol){.kind = SYMBOL_LOCAL, .name = name, .span = span, .type = type};
  return symbol;
}

const FieldDecl *field_declaration(const Symbol *constructor, size_t index) {
  if (!constructor->entity || index < constructor->dictionary_count)
    return NULL;
  return &constructor->entity->constructor->fields.items[index - constructor->dictionary_count];
}

bool field_is_strict(const Symbol *constructor, size_t index) {
  const FieldDecl *field = field_declaration(constructor, index);
  return field && field->strict;
}

Evidence *evidence_new(Arena *arena, EvidenceKind kind, Ty *constraint) {
  Evidence *evidence = NEW(arena, Evidence);
  evidence->kind = kind;
  evidence->constraint = constraint;
  return evidence;
}

Name dictionary_name(Arena *arena, Ty *constraint) {
  const TyCon *head = ty_head(arena, constraint);
  return intern_format("$d%s", head ? head->name : "C");
}

Evidence *evidence_follow(Evidence *evidence) {
  while (evidence->kind == EVIDENCE_SAME)
    evidence = evidence->source;
  return evidence;
}

Node *node_new(Arena *arena, NodeKind kind, Span span, Ty *type) {
  Node *node = NEW(arena, Node);
  node->kind = kind;
  node->span = span;
  node->type = type;
  return node;
}

Node *node_symbol(Arena *arena, Symbol *symbol, Span span) {
  Node *node = node_new(arena, NODE_SYMBOL, span, symbol->type);
  node->symbol = symbol;
  return node;
}

Node *node_dictionary(Arena *arena, Evidence *evidence, Span span) {
  Node *node = node_new(arena, NODE_DICTIONARY, span, evidence->constraint);
  node->evidence = evidence;
  return node;
}

Node *node_atom(Arena *arena, Atom atom, Span span, Ty *type) {
  Node *node = node_new(arena, NODE_ATOM, span, type);
  node->atom = atom;
  return node;
}

Node *node_apply(Arena *arena, Node *function, Node *const *args, size_t count, Ty *result) {
  if (count == 0) {
    function->type = result;
    return function;
  }
  Node *node = node_new(arena, NODE_APPLY, function->span, result);
  node->apply.function = function;
  NodeVector earlier = {0};
  if (function->kind == NODE_APPLY) {
    node->apply.function = function->apply.function;
    earlier = function->apply.args;
  }
  size_t total = earlier.count + count;
  node->apply.args = (NodeVector){NEW_ARRAY(arena, Node *, total), total, total};
  for (size_t i = 0; i < total; i++)
    node->apply.args.items[i] = i < earlier.count ? earlier.items[i] : args[i - earlier.count];
  return node;
}

Node *node_supply(Arena *arena, Node *function, EvidenceVector dictionaries, Ty *result) {
  Node **args = NEW_ARRAY(arena, Node *, dictionaries.count);
  for (size_t i = 0; i < dictionaries.count; i++)
    args[i] = node_dictionary(arena, dictionaries.items[i], function->span);
  return node_apply(arena, function, args, dictionaries.count, result);
}

Node *node_lambda(Arena *arena, Symbol *const *params, size_t count, Node *body) {
  Node *node = node_new(arena, NODE_LAMBDA, body->span, body->type);
  node->lambda.params = (SymbolVector){COPY_ARRAY(arena, Symbol *, params, count), count, count};
  node->lambda.body = body;
  for (size_t i = count; i-- > 0;)
    node->type = ty_function(arena, params[i]->type, node->type);
  return node;
}

Node *node_abstract(Arena *arena, EvidenceVector params, Node *body) {
  if (params.count == 0)
    return body;
  SymbolVector symbols = {0};
  for (size_t i = 0; i < params.count; i++)
    VECTOR_PUSH(arena, &symbols, params.items[i]->parameter.symbol);
  if (body->kind == NODE_LAMBDA) {
    for (size_t i = 0; i < body->lambda.params.count; i++)
      VECTOR_PUSH(arena, &symbols, body->lambda.params.items[i]);
    body = body->lambda.body;
  }
  return node_lambda(arena, symbols.items, symbols.count, body);
}

Node *node_let(Arena *arena, Symbol *symbol, Node *value, Node *body) {
  Node *node = node_new(arena, NODE_LET, body->span, body->type);
  VECTOR_PUSH(arena, &node->let.equations, (Equation){symbol, value});
  node->let.body = body;
  return node;
}

Node *node_failure(Arena *arena, const char *message, Span span, Ty *type) {
  Node *node = node_new(arena, NODE_FAILURE, span, type);
  node->failure = message;
  return node;
}

Node *node_failure_as(Arena *arena, SourceFailure kind, const char *message, Span span, Ty *type) {
  Node *node = node_failure(arena, message, span, type);
  node->failure_kind = kind;
  return node;
}

Node *node_match(Arena *arena, Node *scrutinee, const char *failure, Span span, Ty *type) {
  Node *node = node_new(arena, NODE_MATCH, span, type);
  node->match.scrutinees = (NodeVector){COPY_ARRAY(arena, Node *, &scrutinee, 1), 1, 1};
  node->match.failure = failure;
  return node;
}

Node **match_add(Arena *arena, Node *match, Shape *shape, Node *body) {
  ShapeVector shapes = {COPY_ARRAY(arena, Shape *, &shape, 1), 1, 1};
  VECTOR_PUSH(arena, &match->match.rows, (Row){.shapes = shapes, .body = body});
  return &match->match.rows.items[match->match.rows.count - 1].body;
}

Shape *shape_new(Arena *arena, ShapeKind kind, Span span, Ty *type) {
  Shape *shape = NEW(arena, Shape);
  shape->kind = kind;
  shape->span = span;
  shape->type = type;
  return shape;
}

Shape *shape_named(Arena *arena, Symbol *symbol, Shape *inner) {
  Shape *shape = shape_new(arena, SHAPE_NAMED, inner->span, inner->type);
  shape->symbol = symbol;
  shape->inner = inner;
  return shape;
}

Shape *shape_variable(Arena *arena, Symbol *symbol) {
  return shape_named(arena, symbol, shape_new(arena, SHAPE_ANY, symbol->span, symbol->type));
}

Shape *shape_bang(Arena *arena, Shape *inner) {
  Shape *shape = shape_new(arena, SHAPE_BANG, inner->span, inner->type);
  shape->inner = inner;
  return shape;
}

Shape *shape_constructor(Arena *arena, Symbol *constructor, Shape *const *parts, Span span,
                         Ty *type) {
  size_t count = constructor->fields.count;
  Shape *shape = shape_new(arena, SHAPE_CONSTRUCTOR, span, type);
  shape->symbol = constructor;
  shape->parts = (ShapeVector){COPY_ARRAY(arena, Shape *, parts, count), count, count};
  return shape;
}

bool shape_can_fail(const Shape *shape) {
  switch (shape->kind) {
  case SHAPE_ANY:
    return false;
  case SHAPE_NAMED:
  case SHAPE_BANG:
    return shape_can_fail(shape->inner);
  case SHAPE_VIEW:
    return shape_can_fail(shape->result);
  case SHAPE_ATOM:
  case SHAPE_TEST:
    return true;
  case SHAPE_CONSTRUCTOR:
  case SHAPE_UNBOXED_TUPLE:
    break;
  }
  for (size_t i = 0; i < shape->parts.count; i++)
    if (shape_can_fail(shape->parts.items[i]))
      return true;
  return shape->kind == SHAPE_CONSTRUCTOR && shape->symbol->owner->constructors.count > 1;
}
