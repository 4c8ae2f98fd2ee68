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

bool same_evidence(Evidence *left, Evidence *right) {
  left = evidence_follow(left);
  right = evidence_follow(right);
  if (left == right || left->kind != right->kind)
    return left == right;
  if (left->kind == EVIDENCE_SUPERCLASS)
    return left->selector == right->selector && same_evidence(left->source, right->source);
  if (left->kind != EVIDENCE_INSTANCE || left->instance != right->instance)
    return false;
  for (size_t i = 0; i < left->context.count; i++)
    if (!same_evidence(left->context.items[i], right->context.items[i]))
      return false;
  return true;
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
  VECTOR_PUSH(arena, &node->let.equations, (LetBinding){symbol, value});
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

Node **match_add(Arena *arena, Node *match, TypedPat *pattern, Node *body) {
  TypedPatVector patterns = {COPY_ARRAY(arena, TypedPat *, &pattern, 1), 1, 1};
  VECTOR_PUSH(arena, &match->match.rows, (MatchRow){.patterns = patterns, .body = body});
  return &match->match.rows.items[match->match.rows.count - 1].body;
}

TypedPat *typed_pat_new(Arena *arena, TypedPatKind kind, Span span, Ty *type) {
  TypedPat *pattern = NEW(arena, TypedPat);
  pattern->kind = kind;
  pattern->span = span;
  pattern->type = type;
  return pattern;
}

TypedPat *typed_pat_named(Arena *arena, Symbol *symbol, TypedPat *inner) {
  TypedPat *pattern = typed_pat_new(arena, TYPED_PAT_NAMED, inner->span, inner->type);
  pattern->symbol = symbol;
  pattern->inner = inner;
  return pattern;
}

TypedPat *typed_pat_variable(Arena *arena, Symbol *symbol) {
  return typed_pat_named(arena, symbol,
                         typed_pat_new(arena, TYPED_PAT_ANY, symbol->span, symbol->type));
}

TypedPat *typed_pat_bang(Arena *arena, TypedPat *inner) {
  TypedPat *pattern = typed_pat_new(arena, TYPED_PAT_BANG, inner->span, inner->type);
  pattern->inner = inner;
  return pattern;
}

TypedPat *typed_pat_constructor(Arena *arena, Symbol *constructor, TypedPat *const *parts,
                                Span span, Ty *type) {
  size_t count = constructor->fields.count;
  TypedPat *pattern = typed_pat_new(arena, TYPED_PAT_CONSTRUCTOR, span, type);
  pattern->symbol = constructor;
  pattern->parts = (TypedPatVector){COPY_ARRAY(arena, TypedPat *, parts, count), count, count};
  return pattern;
}

bool typed_pat_can_fail(const TypedPat *pattern) {
  switch (pattern->kind) {
  case TYPED_PAT_ANY:
    return false;
  case TYPED_PAT_NAMED:
  case TYPED_PAT_BANG:
    return typed_pat_can_fail(pattern->inner);
  case TYPED_PAT_VIEW:
    return typed_pat_can_fail(pattern->result);
  case TYPED_PAT_ATOM:
  case TYPED_PAT_TEST:
    return true;
  case TYPED_PAT_CONSTRUCTOR:
  case TYPED_PAT_UNBOXED_TUPLE:
    break;
  }
  for (size_t i = 0; i < pattern->parts.count; i++)
    if (typed_pat_can_fail(pattern->parts.items[i]))
      return true;
  return pattern->kind == TYPED_PAT_CONSTRUCTOR && pattern->symbol->owner->constructors.count > 1;
}
