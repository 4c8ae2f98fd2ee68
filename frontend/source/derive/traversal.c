// Derives Functor, Foldable and Traversable, by following the type's last parameter into its
// fields:
//
//   data T a = C Int a [T a]
//
//   fmap f (C n x ts)      = C n (f x) (fmap (\t -> fmap f t) ts)
//   foldr f end (C n x ts) = f x (foldr (\t rest -> foldr f rest t) end ts)
//   foldMap f (C n x ts)   = f x <> foldMap (\t -> foldMap f t) ts
//   null (C n x ts)        = False
//   traverse f (C n x ts)  = liftA2 (\y us -> C n y us) (f x) (traverse (\t -> traverse f t) ts)
#include "frontend/source/derive/occurrence.h"

typedef struct Walk Walk;

// Returns the method's result for a constructor that has been matched.
typedef Term *Combine(const Walk *walk, const Occurrence *fields, Opened opened);

// A method that takes a function and a structure.
struct Walk {
  const Deriver *deriver;
  const char *method;
  Combine *combine;
  Entity *function;
  Term *end; // For foldr, the result of what comes later; otherwise null.
};

static Term *base(const Walk *walk, const char *name, Term *first, Term *second) {
  return call_known(walk->deriver, "GHC.Base", name, first, second);
}

static Term *apply_to(const Deriver *deriver, Term *function, Term *argument) {
  return term_apply(deriver->arena, deriver->span, function, &argument, 1);
}

static Term *match_constructors(const Walk *walk, const Occurrence *constructors, size_t count,
                                Term *value) {
  const Deriver *deriver = walk->deriver;
  Term *choice = term_case(deriver->arena, deriver->span, value, NULL, 0);
  for (size_t i = 0; i < count; i++) {
    Opened opened = open_constructor(deriver, constructors[i].constructor, "a");
    Walk branch = *walk;
    if (walk->end && count > 1) // A term has one parent, so each branch names the variable anew.
      branch.end = use(deriver, walk->end->name.entity);
    add_clause(deriver, &choice->match.clauses, opened.pat, NULL,
               walk->combine(&branch, &constructors[i], opened));
  }
  return choice;
}

static Term *walk_value(const Walk *walk, const Occurrence *where, Term *value);

// Returns the function that walks each element of a functor.
static Term *walk_elements(const Walk *walk, const Occurrence *where) {
  const Deriver *deriver = walk->deriver;
  if (where->kind == OCCURS_HERE)
    return use(deriver, walk->function);
  Entity *variables[] = {fresh(deriver, "element"), fresh(deriver, "rest")};
  Walk inner = *walk;
  inner.end = walk->end ? use(deriver, variables[1]) : NULL;
  return function_of(deriver, variables, walk->end ? 2 : 1,
                     walk_value(&inner, where, use(deriver, variables[0])));
}

static Term *walk_value(const Walk *walk, const Occurrence *where, Term *value) {
  const Deriver *deriver = walk->deriver;
  const Occurrence *parts = where->parts.items;
  switch (where->kind) {
  case OCCURS_NOWHERE:
    return value;
  case OCCURS_HERE:
    return call(deriver, walk->function, value, walk->end, NULL);
  case OCCURS_IN_FUNCTOR:
    return call_method(deriver, walk->method, walk_elements(walk, &parts[0]),
                       walk->end ? walk->end : value, walk->end ? value : NULL);
  case OCCURS_IN_FUNCTION: {
    Entity *argument = fresh(deriver, "argument");
    Term *result = apply_to(deriver, value, walk_value(walk, &parts[0], use(deriver, argument)));
    return function_of(deriver, &argument, 1, walk_value(walk, &parts[1], result));
  }
  case OCCURS_IN_FIELDS:
    return match_constructors(walk, where, 1, value);
  }
  internal_error("an unknown kind of occurrence");
}

static Term *walk_field(const Walk *walk, const Occurrence *fields, Opened opened, size_t index) {
  return walk_value(walk, &fields->parts.items[index], use(walk->deriver, opened.variables[index]));
}

static bool has_elements(const Occurrence *fields, size_t index) {
  return fields->parts.items[index].kind != OCCURS_NOWHERE;
}

static Term *construct(const Deriver *deriver, const Occurrence *fields, TermVector args) {
  return term_apply(deriver->arena, deriver->span, use(deriver, fields->constructor->entity),
                    args.items, args.count);
}

static Term *map_fields(const Walk *walk, const Occurrence *fields, Opened opened) {
  TermVector args = {0};
  for (size_t i = 0; i < fields->parts.count; i++)
    VECTOR_PUSH(walk->deriver->arena, &args, walk_field(walk, fields, opened, i));
  return construct(walk->deriver, fields, args);
}

static Term *fold_fields(const Walk *walk, const Occurrence *fields, Opened opened) {
  Walk later = *walk;
  for (size_t i = fields->parts.count; i-- > 0;)
    if (has_elements(fields, i))
      later.end = walk_field(&later, fields, opened, i);
  return later.end;
}

static Term *append_fields(const Walk *walk, const Occurrence *fields, Opened opened) {
  Term *later = NULL;
  for (size_t i = fields->parts.count; i-- > 0;)
    if (has_elements(fields, i)) {
      Term *field = walk_field(walk, fields, opened, i);
      later = later ? base(walk, "mappend", field, later) : field;
    }
  return later ? later : base(walk, "mempty", NULL, NULL);
}

static Term *traverse_fields(const Walk *walk, const Occurrence *fields, Opened opened) {
  const Deriver *deriver = walk->deriver;
  TermVector actions = {0}, args = {0};
  EntityVector results = {0};
  for (size_t i = 0; i < fields->parts.count; i++) {
    Entity *field = opened.variables[i];
    if (has_elements(fields, i)) {
      field = fresh(deriver, "b");
      VECTOR_PUSH(deriver->arena, &results, field);
      VECTOR_PUSH(deriver->arena, &actions, walk_field(walk, fields, opened, i));
    }
    VECTOR_PUSH(deriver->arena, &args, use(deriver, field));
  }
  if (!actions.count)
    return base(walk, "pure", construct(deriver, fields, args), NULL);
  Term *rebuild =
      function_of(deriver, results.items, results.count, construct(deriver, fields, args));
  if (actions.count == 1)
    return base(walk, "fmap", rebuild, actions.items[0]);
  Term *all = call(deriver, known_value(deriver, "GHC.Base", "liftA2"), rebuild, actions.items[0],
                   actions.items[1]);
  for (size_t i = 2; i < actions.count; i++)
    all = base(walk, "<*>", all, actions.items[i]);
  return all;
}

static bool is_never_empty(const Occurrence *where) {
  bool found = where->kind == OCCURS_HERE;
  for (size_t i = 0; where->kind == OCCURS_IN_FIELDS && i < where->parts.count; i++)
    found |= is_never_empty(&where->parts.items[i]);
  return found;
}

// The value may be empty, so it is a tuple or a functor.
static Term *value_is_empty(const Walk *walk, const Occurrence *where, Entity *value) {
  const Deriver *deriver = walk->deriver;
  if (where->kind == OCCURS_IN_FIELDS)
    return match_constructors(walk, where, 1, use(deriver, value));
  if (is_never_empty(&where->parts.items[0]))
    return call_method(deriver, "null", use(deriver, value), NULL, NULL);
  Entity *element = fresh(deriver, "element");
  Term *test = value_is_empty(walk, &where->parts.items[0], element);
  return call_known(deriver, "Data.Foldable", "all", function_of(deriver, &element, 1, test),
                    use(deriver, value));
}

// `null` by way of `foldr` would walk to the first element, however deep that lies.
static Term *fields_are_empty(const Walk *walk, const Occurrence *fields, Opened opened) {
  const Deriver *deriver = walk->deriver;
  if (is_never_empty(fields))
    return constant(deriver, "False");
  TermVector tests = {0};
  for (size_t i = 0; i < fields->parts.count; i++)
    if (has_elements(fields, i))
      VECTOR_PUSH(deriver->arena, &tests,
                  value_is_empty(walk, &fields->parts.items[i], opened.variables[i]));
  return tests.count ? conjunction(deriver, tests.items, tests.count) : constant(deriver, "True");
}

// method function [end] value = case value of ...
static void add_walk(const Deriver *deriver, const Occurrence *constructors, const char *method,
                     Combine *combine) {
  Arena *arena = deriver->arena;
  Walk walk = {deriver, method, combine, fresh(deriver, "function"), NULL};
  Entity *value = fresh(deriver, "value");
  PatVector params = {0};
  VECTOR_PUSH(arena, &params, pat_variable(arena, walk.function));
  if (combine == fold_fields) {
    walk.end = use(deriver, fresh(deriver, "end"));
    VECTOR_PUSH(arena, &params, pat_variable(arena, walk.end->name.entity));
  }
  VECTOR_PUSH(arena, &params, pat_variable(arena, value));
  Term *body = match_constructors(&walk, constructors, deriver->data->constructors.count,
                                  use(deriver, value));
  Definition *definition = add_method(deriver, method);
  VECTOR_PUSH(arena, &definition->clauses,
              plain_clause(arena, deriver->span, params.items, params.count, body));
}

void derive_functor(const Deriver *deriver) {
  const Occurrence *constructors = find_occurrences(deriver, true);
  if (constructors)
    add_walk(deriver, constructors, "fmap", map_fields);
}

void derive_foldable(const Deriver *deriver) {
  const Occurrence *constructors = find_occurrences(deriver, false);
  if (!constructors)
    return;
  add_walk(deriver, constructors, "foldr", fold_fields);
  add_walk(deriver, constructors, "foldMap", append_fields);
  Entity *value = fresh(deriver, "value");
  Walk walk = {.deriver = deriver, .combine = fields_are_empty};
  define_method(deriver, "null", pat_variable(deriver->arena, value), NULL,
                match_constructors(&walk, constructors, deriver->data->constructors.count,
                                   use(deriver, value)));
}

void derive_traversable(const Deriver *deriver) {
  const Occurrence *constructors = find_occurrences(deriver, false);
  if (constructors)
    add_walk(deriver, constructors, "traverse", traverse_fields);
}
