// NOALLOC: checks in the prepared program that a function, and all that it calls, builds nothing on
// the heap. Code on the way to a failure does not count, and neither does the work inside a thunk
// that the function is given.
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/explain/allocations.h"
#include "passes/explain/explain.h"
#include "passes/explain/record.h"
#include "support/map.h"

typedef struct {
  PassContext *context;
  Map definitions; // Of top-level variables and local functions.
  BindingVector promised;
  Map visited;
  const Var *root;
} Checker;

// How the search came to a piece of code.
typedef struct Route Route;
struct Route {
  const Var *function;
  Span span; // The place in the user's code that is blamed for it.
  Span call; // That of the call, if the function is not the user's.
  const Route *caller;
};

static void note_binding(void *context, const Binding *binding, const Expr *holder) {
  Checker *checker = context;
  Arena *scratch = checker->context->scratch;
  if (!holder || binding->value->kind == EXPR_LAMBDA)
    map_put(scratch, &checker->definitions, binding->var, binding->value);
  if (binding->var->no_alloc)
    VECTOR_PUSH(scratch, &checker->promised, *binding);
}

static bool report(const Checker *checker, Route route, const char *deed) {
  Diagnostics *diagnostics = checker->context->diagnostics;
  Name root = var_source(checker->root)->name;
  const Var *culprit = var_source(route.function);
  if (route.caller && !culprit->top_level && !span_is_users(culprit->span))
    report_error(diagnostics, route.span,
                 "'%s' is marked NOALLOC, but the library's code for this %s", root, deed);
  else if (route.caller)
    report_error(diagnostics, route.span, "'%s' is marked NOALLOC, but '%s' %s", root,
                 culprit->name, deed);
  else
    report_error(diagnostics, route.span, "'%s' is marked NOALLOC, but it %s", root, deed);
  for (const Route *step = &route; step->caller; step = step->caller)
    if (!step->caller->call.file && step->caller->span.start != route.span.start &&
        span_is_users(var_source(step->caller->function)->span))
      report_note(diagnostics, step->caller->span, "'%s' uses '%s' here",
                  var_source(step->caller->function)->name, var_source(step->function)->name);
  return true;
}

static bool search(Checker *checker, const Expr *expr, Route route);

static bool search_definition(Checker *checker, const Var *var, const Route *caller) {
  const Expr *value = map_get(&checker->definitions, var);
  if (!value || !map_add(checker->context->scratch, &checker->visited, var))
    return false;
  Route route = {var, var->span, .caller = caller};
  if (caller && !home_of(&checker->context->remarks->blame, var).file)
    route.span = route.call = caller->span;
  return search(checker, value->kind == EXPR_LAMBDA ? value->lambda.body : value, route);
}

static bool search_call(Checker *checker, const Call *call, Route route) {
  const Expr *callee = map_get(&checker->definitions, call->function);
  if (!callee || callee->kind != EXPR_LAMBDA || call->arg_count > callee->lambda.param_count)
    return report(checker, route, "calls an unknown function, which may allocate");
  if (call->arg_count < callee->lambda.param_count)
    return report(checker, route, "allocates a partial application");
  return search_definition(checker, call->function, &route);
}

// Reports the first allocation, and tells whether there was one.
static bool search(Checker *checker, const Expr *expr, Route route) {
  if (is_dead_end(expr))
    return false;
  const Blame *blame = &checker->context->remarks->blame;
  route.span = blamed_place(blame, expr, route.span, route.call);
  const Expr *subject = expr->kind == EXPR_LET ? expr->let.bindings[0].value : expr;
  Name kind = allocation_in(subject, subject != expr);
  if (kind) {
    route.span = blamed_place(blame, subject, route.span, route.call);
    return report(checker, route, arena_format(checker->context->scratch, "allocates %s", kind));
  }
  if (expr->kind == EXPR_APPLY)
    return search_call(checker, &expr->call, route);
  if (expr->kind == EXPR_ATOM && expr->atom.kind == ATOM_VAR && !expr->atom.var->tagged)
    return search_definition(checker, expr->atom.var, &route);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    if (search(checker, *expr_child(expr, i), route))
      return true;
  return false;
}

// A build with passes switched off is made for comparison, and is not held to the promise.
void check_no_alloc(PassContext *context) {
  if (!context->remarks || context->options->disabled.count || context->options->only_passes.count)
    return;
  Checker checker = {.context = context};
  for_each_binding(context->program, note_binding, &checker);
  Map reported = {0};
  for (size_t i = 0; i < checker.promised.count; i++) {
    checker.root = checker.promised.items[i].var;
    if (!map_has(&reported, var_source(checker.root)) &&
        search_definition(&checker, checker.root, NULL)) {
      map_add(context->scratch, &reported, var_source(checker.root));
      checker.visited = (Map){0};
    }
  }
}
