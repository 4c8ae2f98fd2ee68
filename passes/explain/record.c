#include "passes/explain/record.h"

#include "core/traverse.h"
#include "passes/explain/explain.h"
#include "support/text.h"
#include <string.h>

static FunctionRecord *function_record(const Remarks *remarks, const Var *function) {
  return remarks && function ? map_get(&remarks->by_function, var_source(function)) : NULL;
}

// Lambda lifting copies a parameter into other functions, which tell nothing about it.
static ValueRecord *value_record(const Remarks *remarks, const Var *param) {
  ValueRecord *value = remarks ? map_get(&remarks->by_value, var_source(param)) : NULL;
  return value && value->owner == remarks->current ? value : NULL;
}

Name written_name(const Var *var) {
  static const char *const PREFIXES[] = {"$c", "$dm"};
  for (size_t i = 0; i < LENGTH(PREFIXES); i++)
    if (after_prefix(var->name, PREFIXES[i]))
      return intern(var->name + strlen(PREFIXES[i]));
  return var->name;
}

static ValueRecord *add_value(Remarks *remarks, const Var *var, const char *name, Span span) {
  ValueRecord *value = NEW(remarks->arena, ValueRecord);
  *value = (ValueRecord){.name = name, .span = span, .type = var->type, .owner = remarks->current};
  map_put(remarks->arena, &remarks->by_value, var_source(var), value);
  return value;
}

static void add_parameter(Remarks *remarks, const Var *param) {
  FunctionRecord *function = remarks->current;
  size_t position = 1;
  for (size_t i = 0; i < function->params.count; i++)
    position += !type_is_class(function->params.items[i]->type);
  bool is_named = param->role == ROLE_WRITTEN && span_is_users(param->span);
  const char *name = type_is_class(param->type) ? arena_format(remarks->arena, "the %s dictionary",
                                                               param->type->data->name)
                     : is_named                 ? param->name
                                : arena_format(remarks->arena, "argument %zu", position);
  ValueRecord *value =
      add_value(remarks, param, name, span_is_users(param->span) ? param->span : function->span);
  value->is_named = is_named;
  VECTOR_PUSH(remarks->arena, &function->params, value);
}

static void widen_extent(void *context, Expr *expr) {
  Span *extent = context;
  if (expr->span.file == extent->file && expr->span.end > extent->end)
    extent->end = expr->span.end;
}

static void add_function(void *context, const Binding *binding, const Expr *holder) {
  const PassContext *pass = context;
  Remarks *remarks = pass->remarks;
  const Var *var = binding->var;
  bool is_function = binding->value->kind == EXPR_LAMBDA ||
                     (var->type->kind == TYPE_FUNCTION && var != pass->program->main);
  if (!is_function || var->role != ROLE_WRITTEN || !span_is_users(var->span))
    return;
  FunctionRecord *function = remarks->current = NEW(remarks->arena, FunctionRecord);
  *function = (FunctionRecord){
      .name = written_name(var), .span = var->span, .top_level = !holder, .used = var->exported};
  function->extent = var->span;
  for_each_expr(binding->value, widen_extent, &function->extent);
  function->result = (ValueRecord){.name = "the result", .span = var->span, .owner = function};
  map_put(remarks->arena, &remarks->by_function, var_source(var), function);
  VECTOR_PUSH(remarks->arena, &remarks->functions, function);
  for (const Expr *code = binding->value; code->kind == EXPR_LAMBDA; code = code->lambda.body)
    for (size_t i = 0; i < code->lambda.param_count; i++)
      if (type_rep(code->lambda.params[i]->type) != REP_VOID)
        add_parameter(remarks, code->lambda.params[i]);
}

typedef struct {
  Remarks *remarks;
  const Var *host;
} UseSearch;

static void note_use(void *context, Var *var) {
  const UseSearch *search = context;
  FunctionRecord *function = function_record(search->remarks, var);
  if (function && var != search->host)
    function->used = true;
}

static void note_promise(void *found, const Binding *binding, const Expr *holder) {
  (void)holder;
  *(bool *)found |= binding->var->no_alloc;
}

void begin_remarks(PassContext *context) {
  const PassOptions *options = context->options;
  bool is_wanted =
      options->explain != EXPLAIN_NOTHING || options->journal || options->blame_callers;
  for_each_binding(context->program, note_promise, &is_wanted);
  context->note_inlining |= is_wanted || options->trace_rewrites;
  if (!is_wanted)
    return;
  Remarks *remarks = context->remarks = NEW(context->program->arena, Remarks);
  remarks->arena = context->program->arena;
  remarks->blame = blame_new(remarks->arena, context->program);
  for_each_binding(context->program, add_function, context);
  FOR_EACH (const Binding, binding, context->program->bindings)
    for_each_use(binding->value, note_use, &(UseSearch){remarks, binding->var});
}

void remark_specialised(Remarks *remarks, const Var *param) {
  ValueRecord *value = remarks ? map_get(&remarks->by_value, var_source(param)) : NULL;
  if (value)
    value->specialised = true;
}

void remark_inlined(Remarks *remarks, const Var *function) {
  FunctionRecord *record = function_record(remarks, function);
  if (record)
    record->inlined = true;
}

Span extent_of_function(const Remarks *remarks, const Var *function) {
  const FunctionRecord *record = function_record(remarks, function);
  return record ? record->extent : (Span){0};
}

void remark_new_round(Remarks *remarks) {
  if (remarks)
    remarks->round++;
}

// A function that was written without naming all its arguments gains them by eta-expansion.
void remark_function(Remarks *remarks, const Var *function, const Lambda *lambda) {
  if (!remarks)
    return;
  FunctionRecord *record = remarks->current = function_record(remarks, function);
  if (!record || !record->top_level || function->role != ROLE_WRITTEN)
    return;
  for (size_t i = 0; i < lambda->param_count; i++)
    if (type_is_lifted(lambda->params[i]->type) &&
        !map_has(&remarks->by_value, var_source(lambda->params[i])))
      add_parameter(remarks, lambda->params[i]);
}

// Of several copies of a function, the first that keeps a box gives the reason.
static void record_reason(const Remarks *remarks, ValueRecord *value, Reason reason) {
  if (reason.kind == REASON_AS_BEFORE)
    reason =
        value->reason.kind == REASON_NONE ? (Reason){.kind = REASON_ALREADY_BOXED} : value->reason;
  if (value->round != remarks->round || value->reason.kind == REASON_NONE)
    value->reason = reason;
  value->round = remarks->round;
}

void remark_boxed(Remarks *remarks, const Var *param, Reason reason) {
  ValueRecord *value = value_record(remarks, param);
  if (value)
    record_reason(remarks, value, reason);
}

void remark_dropped(Remarks *remarks, const Var *param) {
  ValueRecord *value = value_record(remarks, param);
  if (value)
    value->dropped = true;
}

void remark_unboxed(Remarks *remarks, const Var *param) {
  ValueRecord *value = value_record(remarks, param);
  if (value)
    value->unboxed = true;
}

void remark_field(Remarks *remarks, const Var *param, const Var *field,
                  const Constructor *constructor, size_t index) {
  ValueRecord *whole = value_record(remarks, param);
  if (!whole || !type_is_lifted(field->type))
    return;
  Name label = constructor->fields[index].label;
  const char *name = label
                         ? arena_format(remarks->arena, "field %s of %s", label, whole->name)
                         : arena_format(remarks->arena, "field %zu of %s", index + 1, whole->name);
  for (size_t i = 0; i < whole->fields.count; i++) {
    if (strcmp(whole->fields.items[i]->name, name) == 0) {
      map_put(remarks->arena, &remarks->by_value, field, whole->fields.items[i]);
      return;
    }
  }
  ValueRecord *part = add_value(remarks, field, name, whole->span);
  part->is_field = true;
  VECTOR_PUSH(remarks->arena, &whole->fields, part);
}

void remark_result(Remarks *remarks, bool unboxed, Reason reason) {
  if (!remarks || !remarks->current)
    return;
  remarks->current->result.unboxed |= unboxed;
  record_reason(remarks, &remarks->current->result, reason);
}

static bool holds_a_box(const Type *result) {
  for (size_t i = 0; result->kind == TYPE_TUPLE && i < result->arg_count; i++)
    if (type_is_lifted(result->args[i]))
      return true;
  return type_is_lifted(result);
}

// A wrapper is told from the function that it once was by its parameters, which are new.
static bool is_wrapper(const Remarks *remarks, const Binding *binding) {
  const Lambda *lambda = &binding->value->lambda;
  for (size_t i = 0; i < lambda->param_count; i++)
    if (value_record(remarks, lambda->params[i]))
      return false;
  return binding->var->inlining == INLINE_ALWAYS;
}

static void add_instance(void *context, const Binding *binding, const Expr *holder) {
  Remarks *remarks = context;
  bool is_join = holder && holder->kind == EXPR_JOIN;
  FunctionRecord *function = remarks->current = function_record(remarks, binding->var);
  if (!function || binding->value->kind != EXPR_LAMBDA || is_wrapper(remarks, binding))
    return;
  const Lambda *lambda = &binding->value->lambda;
  VECTOR_PUSH(remarks->arena, &function->instances, (Instance){binding->var, lambda, is_join});
  for (size_t i = 0; i < lambda->param_count; i++) {
    ValueRecord *value = value_record(remarks, lambda->params[i]);
    if (value) {
      value->remains = true;
      value->type = lambda->params[i]->type;
    }
  }
  if (!is_join && !function->result.remains) {
    function->result.type = lambda->result;
    function->result.remains = holds_a_box(lambda->result);
  }
}

static int compare_places(const void *left, const void *right) {
  const FunctionRecord *a = *(FunctionRecord *const *)left, *b = *(FunctionRecord *const *)right;
  int order = span_compare(a->span, b->span);
  return order ? order : strcmp(a->name, b->name);
}

void finish_record(Remarks *remarks, const Program *program) {
  for_each_binding(program, add_instance, remarks);
  VECTOR_SORT(remarks->functions, compare_places);
}
