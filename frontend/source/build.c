#include "frontend/source/build.h"

#include "frontend/source/module_set.h"
#include <string.h>

Reference reference_to(Span span, Entity *entity) {
  return (Reference){.name = entity->name, .span = span, .entity = entity};
}

Entity *generated_variable(Arena *arena, Span span, const char *name) {
  Entity *variable = entity_new(arena, ENTITY_VARIABLE, intern(name), span);
  variable->generated = true;
  return variable;
}

Term *term_new(Arena *arena, TermKind kind, Span span) {
  Term *term = NEW(arena, Term);
  term->kind = kind;
  term->span = span;
  return term;
}

Pat *pat_new(Arena *arena, PatKind kind, Span span) {
  Pat *pat = NEW(arena, Pat);
  pat->kind = kind;
  pat->span = span;
  return pat;
}

TypeExpr *type_expr_new(Arena *arena, TypeExprKind kind, Span span) {
  TypeExpr *type = NEW(arena, TypeExpr);
  type->kind = kind;
  type->span = span;
  return type;
}

Term *term_name(Arena *arena, Reference name) {
  Term *term = term_new(arena, TERM_NAME, name.span);
  term->name = name;
  return term;
}

Term *term_entity(Arena *arena, Span span, Entity *value) {
  return term_name(arena, reference_to(span, value));
}

Term *term_apply(Arena *arena, Span span, Term *function, Term *const *args, size_t count) {
  if (!count)
    return function;
  Term *term = term_new(arena, TERM_APPLY, span);
  term->apply.function = function;
  term->apply.args = (TermVector)VECTOR_COPY(arena, Term *, args, count);
  return term;
}

Term *term_lambda(Arena *arena, Clause clause) {
  Term *term = term_new(arena, TERM_LAMBDA, clause.span);
  term->match.clauses = (ClauseVector)VECTOR_COPY(arena, Clause, &clause, 1);
  return term;
}

Term *term_case(Arena *arena, Span span, Term *scrutinee, const Clause *clauses, size_t count) {
  Term *term = term_new(arena, TERM_CASE, span);
  term->match.scrutinee = scrutinee;
  term->match.clauses = (ClauseVector)VECTOR_COPY(arena, Clause, clauses, count);
  return term;
}

Term *term_failure(Arena *arena, Span span, const char *message) {
  Term *term = term_new(arena, TERM_FAILURE, span);
  term->failure = message;
  return term;
}

Clause plain_clause(Arena *arena, Span span, Pat *const *params, size_t count, Term *body) {
  Guarded unguarded = {.body = body};
  return (Clause){.span = span,
                  .params = VECTOR_COPY(arena, Pat *, params, count),
                  .bodies = VECTOR_COPY(arena, Guarded, &unguarded, 1)};
}

Pat *pat_variable(Arena *arena, Entity *variable) {
  Pat *pat = pat_new(arena, PAT_VARIABLE, variable->span);
  pat->variable = variable;
  return pat;
}

Pat *pat_view(Arena *arena, Span span, Term *view, Pat *inner) {
  Pat *pat = pat_new(arena, PAT_VIEW, span);
  pat->view = view;
  pat->inner = inner;
  return pat;
}

Pat *pat_fields(Arena *arena, Span span, const ConstructorDecl *constructor,
                Entity *const *variables) {
  size_t count = constructor->fields.count;
  Pat *pat = pat_new(arena, PAT_CONSTRUCTOR, span);
  pat->constructor.entity = constructor->entity;
  pat->constructor.args = (PatVector){NEW_ARRAY(arena, Pat *, count), count, count};
  for (size_t i = 0; i < count; i++)
    pat->constructor.args.items[i] =
        variables[i] ? pat_variable(arena, variables[i]) : pat_new(arena, PAT_WILDCARD, span);
  return pat;
}

void attach_constructor(Arena *arena, DataDecl *data, ConstructorDecl *constructor,
                        Entity *entity) {
  constructor->entity = entity;
  constructor->tag = data->constructors.count;
  entity->constructor = constructor;
  entity->parent = data->entity;
  VECTOR_PUSH(arena, &data->constructors, constructor);
}

Definition *definition_new(Arena *arena, Entity *variable) {
  Definition *definition = NEW(arena, Definition);
  definition->span = variable->span;
  definition->variables = (EntityVector)VECTOR_COPY(arena, Entity *, &variable, 1);
  VECTOR_RESERVE(arena, &definition->clauses, 1);
  variable->definition = definition;
  return definition;
}

TypeExpr *type_expr_name(Arena *arena, Reference name) {
  TypeExpr *type = type_expr_new(arena, TYPE_EXPR_NAME, name.span);
  type->name = name;
  return type;
}

TypeExpr *type_expr_apply(Arena *arena, Span span, TypeExpr *head, TypeExpr *const *args,
                          size_t count) {
  if (!count)
    return head;
  TypeExpr *type = type_expr_new(arena, TYPE_EXPR_APPLY, span);
  type->apply.head = head;
  if (head->kind == TYPE_EXPR_APPLY)
    type->apply = head->apply;
  type->apply.args.capacity = 0;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(arena, &type->apply.args, args[i]);
  return type;
}

TypeExpr *type_expr_function(Arena *arena, TypeExpr *param, TypeExpr *result) {
  TypeExpr *type = type_expr_new(arena, TYPE_EXPR_FUNCTION, span_join(param->span, result->span));
  type->function.param = param;
  type->function.result = result;
  return type;
}

TypeExpr *type_expr_of_data(Arena *arena, Span span, const DataDecl *data) {
  TypeExpr **args = NEW_ARRAY(arena, TypeExpr *, data->params.count);
  for (size_t i = 0; i < data->params.count; i++)
    args[i] = type_expr_name(arena, reference_to(span, data->params.items[i]));
  TypeExpr *head = type_expr_name(arena, reference_to(span, data->entity));
  return type_expr_apply(arena, span, head, args, data->params.count);
}

static bool any_names(TypeExprVector types, const Entity *entity) {
  for (size_t i = 0; i < types.count; i++)
    if (type_expr_names(types.items[i], entity))
      return true;
  return false;
}

const Entity *type_expr_head(const TypeExpr *type) {
  if (type->kind == TYPE_EXPR_APPLY)
    type = type->apply.head;
  const Entity *entity = type->kind == TYPE_EXPR_NAME ? type->name.entity : NULL;
  return entity && entity->kind == ENTITY_SYNONYM ? type_expr_head(entity->synonym->body) : entity;
}

bool type_expr_names(const TypeExpr *type, const Entity *entity) {
  switch (type->kind) {
  case TYPE_EXPR_NAME:
    return type->name.entity == entity;
  case TYPE_EXPR_APPLY:
    return type_expr_names(type->apply.head, entity) || any_names(type->apply.args, entity);
  case TYPE_EXPR_FUNCTION:
    return type_expr_names(type->function.param, entity) ||
           type_expr_names(type->function.result, entity);
  case TYPE_EXPR_FORALL:
    return any_names(type->forall.context, entity) || type_expr_names(type->forall.body, entity);
  case TYPE_EXPR_UNBOXED_TUPLE:
  case TYPE_EXPR_KINDED:
  case TYPE_EXPR_WILDCARD:
  case TYPE_EXPR_UNREAD:
  case TYPE_EXPR_OPERATORS:
    break;
  }
  return any_names(type->components, entity);
}

Name sum_name(size_t size, size_t index) {
  char bars[MAX_TUPLE_SIZE];
  memset(bars, '|', size);
  if (index < size)
    bars[index] = '_';
  return intern_format("(#%.*s#)", (int)(index < size ? size : size - 1), bars);
}

Name tuple_name(size_t size) {
  char text[MAX_TUPLE_SIZE + 1] = "(";
  size_t commas = size ? size - 1 : 0;
  memset(text + 1, ',', commas);
  text[commas + 1] = ')';
  return intern_bytes(text, commas + 2);
}
