// Resolves the statements of guards, `do` blocks and comprehensions.
#include "frontend/source/resolve/resolver.h"

static void resolve_parallel(Resolver *resolver, Statement *statement);

// Leaves the statements' names in scope.
static void bind_statements(Resolver *resolver, StatementVector statements) {
  for (size_t i = 0; i < statements.count; i++) {
    Statement *statement = &statements.items[i];
    if (statement->kind == STATEMENT_PARALLEL) {
      resolve_parallel(resolver, statement);
      continue;
    }
    if (statement->term)
      resolve_term(resolver, statement->term);
    open_scope(resolver);
    if (statement->kind == STATEMENT_BIND)
      resolve_outer_pattern(resolver, statement->pat);
    if (statement->kind == STATEMENT_LET)
      resolve_local_bindings(resolver, statement->bindings);
  }
}

void resolve_statements(Resolver *resolver, StatementVector statements, Term *result) {
  Scope scope = open_scope(resolver);
  bind_statements(resolver, statements);
  resolve_term(resolver, result);
  close_scope(resolver, scope);
}

static bool has_monad_comprehensions(const Resolver *resolver) {
  return resolver->module->extensions & EXTENSION_MONAD_COMPREHENSIONS;
}

static Term *apply_library(Resolver *resolver, const char *module, const char *name, Term *arg) {
  Term *function = syntax_function(resolver, arg->span, module, name);
  return term_apply(resolver->arena, arg->span, function, &arg, 1);
}

// [e | x <- m, c]  ==>  do { x <- m; guard c; return e }
static void generalise_to_monad(Resolver *resolver, Term *term) {
  for (size_t i = 0; i < term->block.statements.count; i++) {
    Statement *statement = &term->block.statements.items[i];
    if (statement->kind == STATEMENT_TERM)
      statement->term = apply_library(resolver, "Control.Monad", "guard", statement->term);
  }
  term->kind = TERM_DO;
  term->block.result = apply_library(resolver, "GHC.Base", "return", term->block.result);
}

void resolve_comprehension(Resolver *resolver, Term *term) {
  resolve_statements(resolver, term->block.statements, term->block.result);
  if (has_monad_comprehensions(resolver))
    generalise_to_monad(resolver, term);
}

// A term, and the pattern that takes its value, or each of its elements, apart.
typedef struct {
  Term *term;
  Pat *pat;
} Bundle;

// Applies the function to the two terms, and pairs the patterns.
static Bundle join_bundles(Resolver *resolver, Term *function, Bundle left, Bundle right) {
  Arena *arena = resolver->arena;
  Pat *pair = pat_new(arena, PAT_CONSTRUCTOR, function->span);
  pair->constructor.entity = tuple_constructor(resolver->set, 2);
  VECTOR_PUSH(arena, &pair->constructor.args, left.pat);
  VECTOR_PUSH(arena, &pair->constructor.args, right.pat);
  return (Bundle){term_apply(arena, function->span, function, (Term *[]){left.term, right.term}, 2),
                  pair};
}

// Makes a branch yield its variables, as nested pairs. The pattern binds them again, as new ones
// that are appended to `variables`.
static Bundle resolve_branch(Resolver *resolver, Term *branch, EntityVector *variables) {
  Arena *arena = resolver->arena;
  Span span = branch->span;
  Scope scope = open_scope(resolver);
  bind_statements(resolver, branch->block.statements);
  Bundle all = {0};
  for (size_t i = scope.depth; i < resolver->stack.count; i++) {
    const Local *local = resolver->stack.items[i];
    if (map_get(&resolver->locals[VALUES], local->entity->name) != local)
      continue;
    Entity *copy = entity_new(arena, ENTITY_VARIABLE, local->entity->name, local->entity->span);
    VECTOR_PUSH(resolver->scratch, variables, copy);
    Bundle one = {term_entity(arena, span, local->entity), pat_variable(arena, copy)};
    Term *pair = term_entity(arena, span, tuple_constructor(resolver->set, 2));
    all = all.term ? join_bundles(resolver, pair, all, one) : one;
  }
  close_scope(resolver, scope);
  branch->block.result =
      all.term ? all.term : term_entity(arena, span, tuple_constructor(resolver->set, 0));
  if (has_monad_comprehensions(resolver))
    generalise_to_monad(resolver, branch);
  return (Bundle){branch, all.pat ? all.pat : pat_new(arena, PAT_WILDCARD, span)};
}

// Just x <- a | y <- b  ==>  (x, y) <- zip [x | Just x <- a] [y | y <- b]
static void resolve_parallel(Resolver *resolver, Statement *statement) {
  TermVector branches = statement->term->items;
  EntityVector variables = {0};
  Bundle all = resolve_branch(resolver, branches.items[0], &variables);
  for (size_t i = 1; i < branches.count; i++) {
    Term *zip = has_monad_comprehensions(resolver)
                    ? syntax_function(resolver, statement->span, "Control.Monad.Zip", "mzip")
                    : syntax_function(resolver, statement->span, "GHC.List", "zip");
    all = join_bundles(resolver, zip, all, resolve_branch(resolver, branches.items[i], &variables));
  }
  *statement = (Statement){STATEMENT_BIND, statement->span, .pat = all.pat, .term = all.term};
  open_scope(resolver);
  bind_locals(resolver, variables);
}
