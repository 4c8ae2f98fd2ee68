// Derives Enum, Bounded and Ix: for an enumeration from its tags, and for a type with one
// constructor from its fields.
#include "frontend/source/derive/deriver.h"

static size_t last_tag(const Deriver *deriver) {
  return deriver->data->constructors.count - 1;
}

static Term *constructor_at(const Deriver *deriver, size_t tag) {
  return use(deriver, deriver->data->constructors.items[tag]->entity);
}

// As in GHC, the message has no position. It is constant, so that failing allocates nothing.
static Term *failure(const Deriver *deriver, const char *method, const char *problem) {
  Arena *arena = deriver->arena;
  Term *message = string_literal(
      deriver, arena_format(arena, "%s{%s}: %s", method, deriver->data->entity->name, problem));
  Literal *unboxed = COPY_ARRAY(arena, Literal, message->literal, 1);
  unboxed->kind = LITERAL_UNBOXED_STRING;
  message->literal = unboxed;
  return call_known(deriver, "Corec.Builtin", "fail#", message, NULL);
}

static Term *boxed_tag(const Deriver *deriver, Entity *value) {
  return box_int(deriver, tag_of(deriver, value));
}

// case number of { I# 0# -> A; I# 1# -> B; _ -> <failure> }
static Term *from_tag(const Deriver *deriver, Entity *number) {
  const ConstructorDecl *box = known_value(deriver, "GHC.Types", "I#")->constructor;
  Term *choice = term_case(deriver->arena, deriver->span, use(deriver, number), NULL, 0);
  for (size_t tag = 0; tag <= last_tag(deriver); tag++) {
    Pat *pat = pat_fields(deriver->arena, deriver->span, box, (Entity *[]){NULL});
    pat->constructor.args.items[0] = match_number(deriver, tag);
    add_clause(deriver, &choice->match.clauses, pat, NULL, constructor_at(deriver, tag));
  }
  const char *problem = arena_format(
      deriver->arena, "tag is outside of enumeration's range (0,%zu)", last_tag(deriver));
  add_clause(deriver, &choice->match.clauses, match_anything(deriver), NULL,
             failure(deriver, "toEnum", problem));
  return choice;
}

// succ !a = if dataToTag# a ==# last then <failure> else toEnum (I# (dataToTag# a +# 1#))
static void add_step(const Deriver *deriver, const char *method, Primop step, size_t end_tag,
                     const char *problem) {
  Entity *value = fresh(deriver, "a");
  Term *at_end =
      call_primop(deriver, PRIM_INT_EQ, tag_of(deriver, value), unboxed_number(deriver, end_tag));
  Term *tag = call_primop(deriver, step, tag_of(deriver, value), unboxed_number(deriver, 1));
  Term *next = call_method(deriver, "toEnum", box_int(deriver, tag), NULL, NULL);
  define_method(deriver, method, match_evaluated(deriver, value), NULL,
                branch_on(deriver, at_end, failure(deriver, method, problem), next));
}

// An open range ends at the last constructor, or at the first if it descends.
static void add_open_ranges(const Deriver *deriver) {
  Entity *from = fresh(deriver, "from");
  define_method(deriver, "enumFrom", pat_variable(deriver->arena, from), NULL,
                call_method(deriver, "enumFromTo", use(deriver, from),
                            constructor_at(deriver, last_tag(deriver)), NULL));

  Entity *first = fresh(deriver, "first"), *second = fresh(deriver, "second");
  Term *descends =
      call_primop(deriver, PRIM_INT_GT, tag_of(deriver, first), tag_of(deriver, second));
  Term *end = branch_on(deriver, descends, constructor_at(deriver, 0),
                        constructor_at(deriver, last_tag(deriver)));
  define_method(
      deriver, "enumFromThen", match_evaluated(deriver, first), match_evaluated(deriver, second),
      call_method(deriver, "enumFromThenTo", use(deriver, first), use(deriver, second), end));
}

void derive_enum(const Deriver *deriver) {
  Entity *value = fresh(deriver, "a"), *number = fresh(deriver, "number");
  define_method(deriver, "fromEnum", match_evaluated(deriver, value), NULL,
                boxed_tag(deriver, value));
  define_method(deriver, "toEnum", pat_variable(deriver->arena, number), NULL,
                from_tag(deriver, number));
  add_step(deriver, "succ", PRIM_INT_ADD, last_tag(deriver),
           "tried to take `succ' of last tag in enumeration");
  add_step(deriver, "pred", PRIM_INT_SUB, 0, "tried to take `pred' of first tag in enumeration");
  add_open_ranges(deriver);
}

// minBound = C minBound minBound
static void add_bound(const Deriver *deriver, const char *method, size_t tag) {
  size_t count = deriver->data->constructors.items[tag]->fields.count;
  Term **args = NEW_ARRAY(deriver->arena, Term *, count);
  for (size_t i = 0; i < count; i++)
    args[i] = call_method(deriver, method, NULL, NULL, NULL);
  define_method(
      deriver, method, NULL, NULL,
      term_apply(deriver->arena, deriver->span, constructor_at(deriver, tag), args, count));
}

void derive_bounded(const Deriver *deriver) {
  add_bound(deriver, "minBound", 0);
  add_bound(deriver, "maxBound", last_tag(deriver));
}

// For Ix a value is a row of coordinates: an enumeration's tag, or a constructor's fields.
static size_t dimensions(const Deriver *deriver) {
  return is_enumeration(deriver->data) ? 1 : deriver->data->constructors.items[0]->fields.count;
}

static Opened open_point(const Deriver *deriver, const char *name) {
  if (!is_enumeration(deriver->data))
    return open_constructor(deriver, deriver->data->constructors.items[0], name);
  Entity *value = fresh(deriver, name);
  return (Opened){COPY_ARRAY(deriver->arena, Entity *, &value, 1), match_evaluated(deriver, value)};
}

static Term *coordinate(const Deriver *deriver, Opened point, size_t index) {
  return point.pat->kind == PAT_BANG ? boxed_tag(deriver, point.variables[0])
                                     : use(deriver, point.variables[index]);
}

typedef struct {
  Opened low, high;
  Pat *pat;
} Limits;

static Limits open_limits(const Deriver *deriver) {
  Limits limits = {open_point(deriver, "low"), open_point(deriver, "high"), NULL};
  limits.pat =
      pat_fields(deriver->arena, deriver->span, tuple_constructor(deriver->set, 2)->constructor,
                 (Entity *[]){NULL, NULL});
  limits.pat->constructor.args.items[0] = limits.low.pat;
  limits.pat->constructor.args.items[1] = limits.high.pat;
  return limits;
}

// method (low1, high1) [argument]
static Term *call_on_dimension(const Deriver *deriver, const char *method, const Limits *limits,
                               size_t index, Term *argument) {
  Term *pair =
      call(deriver, tuple_constructor(deriver->set, 2), coordinate(deriver, limits->low, index),
           coordinate(deriver, limits->high, index), NULL);
  return call_method(deriver, method, pair, argument, NULL);
}

// range (C low1 low2, C high1 high2) = [C i1 i2 | i1 <- range (low1, high1), i2 <- ...]
static void add_range(const Deriver *deriver) {
  Arena *arena = deriver->arena;
  Limits limits = open_limits(deriver);
  size_t count = dimensions(deriver);
  Term *list = term_new(arena, TERM_COMPREHENSION, deriver->span);
  Term **coordinates = NEW_ARRAY(arena, Term *, count);
  for (size_t i = 0; i < count; i++) {
    Entity *variable = fresh(deriver, "i");
    coordinates[i] = use(deriver, variable);
    VECTOR_PUSH(arena, &list->block.statements,
                (Statement){.kind = STATEMENT_BIND,
                            .span = deriver->span,
                            .pat = pat_variable(arena, variable),
                            .term = call_on_dimension(deriver, "range", &limits, i, NULL)});
  }
  list->block.result =
      is_enumeration(deriver->data)
          ? from_tag(deriver, coordinates[0]->name.entity)
          : term_apply(arena, deriver->span, constructor_at(deriver, 0), coordinates, count);
  define_method(deriver, "range", limits.pat, NULL, list);
}

// The last field varies fastest.
static void add_index(const Deriver *deriver) {
  Limits limits = open_limits(deriver);
  Opened point = open_point(deriver, "i");
  Term *offset = NULL;
  for (size_t i = 0, count = dimensions(deriver); i < count; i++) {
    Term *step =
        call_on_dimension(deriver, "unsafeIndex", &limits, i, coordinate(deriver, point, i));
    if (offset) {
      Term *size = call_on_dimension(deriver, "unsafeRangeSize", &limits, i, NULL);
      step = call_known(deriver, "GHC.Num", "+", call_known(deriver, "GHC.Num", "*", offset, size),
                        step);
    }
    offset = step;
  }
  define_method(deriver, "unsafeIndex", limits.pat, point.pat, offset);
}

static void add_in_range(const Deriver *deriver) {
  Limits limits = open_limits(deriver);
  Opened point = open_point(deriver, "i");
  size_t count = dimensions(deriver);
  Term **tests = NEW_ARRAY(deriver->arena, Term *, count);
  for (size_t i = 0; i < count; i++)
    tests[i] = call_on_dimension(deriver, "inRange", &limits, i, coordinate(deriver, point, i));
  define_method(deriver, "inRange", limits.pat, point.pat, conjunction(deriver, tests, count));
}

void derive_ix(const Deriver *deriver) {
  add_range(deriver);
  add_index(deriver);
  add_in_range(deriver);
}
