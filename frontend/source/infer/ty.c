// Building source types and taking them apart.
#include "frontend/source/infer/ty.h"

static Ty *ty_new(Arena *arena, TyKind kind) {
  Ty *type = NEW(arena, Ty);
  type->kind = kind;
  return type;
}

Ty *ty_unknown(Arena *arena, int level, bool lifted) {
  Ty *type = ty_new(arena, TY_UNKNOWN);
  type->level = level;
  type->lifted = lifted;
  return type;
}

Ty *ty_variable(Arena *arena, Name name, int level) {
  Ty *type = ty_new(arena, TY_VARIABLE);
  type->name = name;
  type->level = level;
  return type;
}

Ty *ty_constructor(Arena *arena, TyCon *head, Ty *const *args, size_t count) {
  Ty *type = ty_new(arena, TY_CONSTRUCTOR);
  type->head = head;
  type->args = COPY_ARRAY(arena, Ty *, args, count);
  type->arg_count = count;
  return type;
}

void append_types(Arena *arena, TyVector *types, TyVector more) {
  for (size_t i = 0; i < more.count; i++)
    VECTOR_PUSH(arena, types, more.items[i]);
}

TyCon *arrow_tycon(void) {
  static TyCon arrow = {.sort = TYCON_ARROW, .name = "->"};
  return &arrow;
}

Ty *ty_function(Arena *arena, Ty *param, Ty *result) {
  return ty_constructor(arena, arrow_tycon(), (Ty *[]){param, result}, 2);
}

Ty *ty_unboxed_tuple(Arena *arena, Ty *const *components, size_t count) {
  static TyCon tuple = {.sort = TYCON_UNBOXED_TUPLE, .name = "(#,#)"};
  return ty_constructor(arena, &tuple, components, count);
}

Ty *ty_apply(Arena *arena, Ty *function, Ty *argument) {
  function = ty_follow(arena, function);
  if (function->kind != TY_CONSTRUCTOR) {
    Ty *type = ty_new(arena, TY_APPLY);
    type->function = function;
    type->argument = argument;
    return type;
  }
  Ty *type = ty_new(arena, TY_CONSTRUCTOR);
  type->head = function->head;
  type->arg_count = function->arg_count + 1;
  type->args = NEW_ARRAY(arena, Ty *, type->arg_count);
  for (size_t i = 0; i < function->arg_count; i++)
    type->args[i] = function->args[i];
  type->args[function->arg_count] = argument;
  return type;
}

Ty *ty_forall(Arena *arena, TyVector variables, TyVector context, Ty *body) {
  if (variables.count == 0 && context.count == 0)
    return body;
  Ty *type = ty_new(arena, TY_FORALL);
  type->variables = variables;
  type->context = context;
  type->body = body;
  return type;
}

bool ty_is_leaf(const Ty *type) {
  return type->kind == TY_UNKNOWN || type->kind == TY_VARIABLE;
}

Ty *ty_follow(Arena *arena, Ty *type) {
  Ty *end = type;
  while (ty_is_leaf(end) && end->link)
    end = end->link;
  while (type != end) {
    Ty *next = type->link;
    type->link = end;
    type = next;
  }
  if (end->kind == TY_APPLY && ty_follow(arena, end->function)->kind == TY_CONSTRUCTOR)
    *end = *ty_apply(arena, end->function, end->argument);
  return end;
}

Ty *ty_unfold(Arena *arena, const Ty *type) {
  const TyCon *head = type->head;
  Ty *body = ty_substitute(arena, head->body, head->params, type->args);
  for (size_t i = head->params.count; i < type->arg_count; i++)
    body = ty_apply(arena, body, type->args[i]);
  return body;
}

Ty *ty_expand(Arena *arena, Ty *type) {
  type = ty_follow(arena, type);
  while (type->kind == TY_CONSTRUCTOR && type->head->sort == TYCON_SYNONYM && type->head->body) {
    if (!type->expansion)
      type->expansion = ty_unfold(arena, type);
    type = ty_follow(arena, type->expansion);
  }
  return type;
}

Ty *ty_view(Arena *arena, Ty *type) {
  type = ty_expand(arena, type);
  if (ty_is_leaf(type))
    return type->refinement ? ty_view(arena, type->refinement) : type;
  Ty *function = type->kind == TY_APPLY ? ty_view(arena, type->function) : NULL;
  return function && function != ty_follow(arena, type->function)
             ? ty_apply(arena, function, type->argument)
             : type;
}

bool ty_has_unknown_head(Arena *arena, Ty *type) {
  for (type = ty_view(arena, type); type->kind == TY_APPLY;)
    type = ty_view(arena, type->function);
  return type->kind == TY_UNKNOWN;
}

TyCon *ty_head(Arena *arena, Ty *type) {
  type = ty_view(arena, type);
  return type->kind == TY_CONSTRUCTOR ? type->head : NULL;
}

Ty *ty_as_function(Arena *arena, Ty *type) {
  type = ty_view(arena, type);
  return ty_head(arena, type) == arrow_tycon() && type->arg_count == 2 ? type : NULL;
}

bool ty_split(Arena *arena, Ty *view, Ty **function, Ty **argument) {
  if (view->kind == TY_APPLY) {
    *function = view->function;
    *argument = view->argument;
    return true;
  }
  if (view->kind != TY_CONSTRUCTOR || view->arg_count == 0 || ty_is_unlifted(arena, view) ||
      ty_is_unlifted(arena, view->args[0]))
    return false;
  *function = ty_constructor(arena, view->head, view->args, view->arg_count - 1);
  *argument = view->args[view->arg_count - 1];
  return true;
}

bool ty_is_unlifted(Arena *arena, Ty *type) {
  type = ty_view(arena, type);
  if (type->kind == TY_FORALL)
    return type->context.count == 0 && ty_is_unlifted(arena, type->body);
  return type->kind == TY_CONSTRUCTOR &&
         (type->head->sort == TYCON_PRIMITIVE || type->head->sort == TYCON_UNBOXED_TUPLE ||
          type->head->sort == TYCON_UNBOXED_SUM);
}

static Ty *replace(Arena *arena, Ty *type);

static Ty *replace_in_args(Arena *arena, Ty *type) {
  Ty *copy = type;
  for (size_t i = 0; i < type->arg_count; i++) {
    Ty *arg = replace(arena, type->args[i]);
    if (arg == type->args[i])
      continue;
    if (copy == type)
      copy = ty_constructor(arena, type->head, type->args, type->arg_count);
    copy->args[i] = arg;
  }
  return copy;
}

// The copy binds new variables, so that it can neither capture nor be captured.
static Ty *replace_in_forall(Arena *arena, const Ty *type) {
  TyVector variables = {0}, context = {0}, hidden = {0};
  for (size_t i = 0; i < type->variables.count; i++) {
    Ty *variable = type->variables.items[i];
    VECTOR_PUSH(arena, &hidden, variable->replacement);
    variable->replacement = ty_variable(arena, variable->name, 0);
    VECTOR_PUSH(arena, &variables, variable->replacement);
  }
  for (size_t i = 0; i < type->context.count; i++)
    VECTOR_PUSH(arena, &context, replace(arena, type->context.items[i]));
  Ty *body = replace(arena, type->body);
  for (size_t i = 0; i < hidden.count; i++)
    type->variables.items[i]->replacement = hidden.items[i];
  return ty_forall(arena, variables, context, body);
}

static Ty *replace(Arena *arena, Ty *type) {
  type = ty_follow(arena, type);
  switch (type->kind) {
  case TY_CONSTRUCTOR:
    return type->ground ? type : replace_in_args(arena, type);
  case TY_APPLY:
    return ty_apply(arena, replace(arena, type->function), replace(arena, type->argument));
  case TY_FORALL:
    return replace_in_forall(arena, type);
  case TY_UNKNOWN:
  case TY_VARIABLE:
    break;
  }
  return type->replacement ? type->replacement : type;
}

Ty *ty_substitute(Arena *arena, Ty *type, TyVector variables, Ty *const *values) {
  if (variables.count == 0)
    return type;
  for (size_t i = 0; i < variables.count; i++)
    variables.items[i]->replacement = values[i];
  type = replace(arena, type);
  for (size_t i = 0; i < variables.count; i++)
    variables.items[i]->replacement = NULL;
  return type;
}

static bool any_of(Arena *arena, Ty *const *types, size_t count, bool (*test)(void *, Ty *),
                   void *context) {
  for (size_t i = 0; i < count; i++)
    if (ty_any(arena, types[i], test, context))
      return true;
  return false;
}

// Types share their parts, so without the mark a walk could take time exponential in their size.
static bool any_in_args(Arena *arena, Ty *type, bool (*test)(void *, Ty *), void *context) {
  if (any_of(arena, type->args, type->arg_count, test, context))
    return true;
  type->ground = true;
  for (size_t i = 0; i < type->arg_count; i++)
    type->ground &= ty_follow(arena, type->args[i])->ground;
  return false;
}

bool ty_any(Arena *arena, Ty *type, bool (*test)(void *context, Ty *leaf), void *context) {
  type = ty_follow(arena, type);
  switch (type->kind) {
  case TY_CONSTRUCTOR:
    return !type->ground && any_in_args(arena, type, test, context);
  case TY_APPLY:
    return any_of(arena, (Ty *[]){type->function, type->argument}, 2, test, context);
  case TY_FORALL:
    return any_of(arena, type->context.items, type->context.count, test, context) ||
           ty_any(arena, type->body, test, context);
  case TY_UNKNOWN:
  case TY_VARIABLE:
    break;
  }
  return test(context, type);
}

static bool is_same_leaf(void *context, Ty *leaf) {
  return leaf == context;
}

bool ty_mentions(Arena *arena, Ty *type, Ty *leaf) {
  return ty_any(arena, type, is_same_leaf, leaf);
}

static bool is_unknown(void *context, Ty *leaf) {
  (void)context;
  return leaf->kind == TY_UNKNOWN;
}

bool ty_has_unknown(Arena *arena, Ty *type) {
  return ty_any(arena, type, is_unknown, NULL);
}
