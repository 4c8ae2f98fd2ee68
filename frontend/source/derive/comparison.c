// Derives Eq and Ord. Two values with the same constructor are compared field by field, and any
// others by their tags:
//
//   compare (C a1 a2) (C b1 b2) = case compare a1 b1 of { EQ -> compare a2 b2; LT -> LT; GT -> GT }
//   compare !a !b               = compare (I# (dataToTag# a)) (I# (dataToTag# b))
#include "frontend/source/derive/deriver.h"

// With more constructors than this, GHC leaves `<` and its relatives to `compare`. The choice shows
// when a field is NaN.
enum { MOST_CONSTRUCTORS_WITH_LESS = 6 };

typedef struct {
  const char *method;
  const char *if_less, *if_equal, *if_greater; // Its result in each case.
} Comparison;

static const Comparison EQUAL = {"==", "False", "True", "False"};
static const Comparison COMPARE = {"compare", "LT", "EQ", "GT"};
static const Comparison LESS = {"<", "True", "False", "False"};

static Term *compare_field(const Deriver *deriver, const char *method, Opened left, Opened right,
                           size_t index) {
  return call_method(deriver, method, boxed_field(deriver, left, index),
                     boxed_field(deriver, right, index), NULL);
}

static Term *all_fields_equal(const Deriver *deriver, Opened left, Opened right, size_t count) {
  Term **tests = NEW_ARRAY(deriver->arena, Term *, count);
  for (size_t i = 0; i < count; i++)
    tests[i] = compare_field(deriver, EQUAL.method, left, right, i);
  return conjunction(deriver, tests, count);
}

static Term *order_fields(const Deriver *deriver, const Comparison *comparison, Opened left,
                          Opened right, size_t count) {
  Term *rest = compare_field(deriver, comparison->method, left, right, count - 1);
  for (size_t i = count - 1; i-- > 0;) {
    Term *order = compare_field(deriver, COMPARE.method, left, right, i);
    Term *choice = term_case(deriver->arena, deriver->span, order, NULL, 0);
    ClauseVector *clauses = &choice->match.clauses;
    add_clause(deriver, clauses, match_constant(deriver, "LT"), NULL,
               constant(deriver, comparison->if_less));
    add_clause(deriver, clauses, match_constant(deriver, "EQ"), NULL, rest);
    add_clause(deriver, clauses, match_constant(deriver, "GT"), NULL,
               constant(deriver, comparison->if_greater));
    rest = choice;
  }
  return rest;
}

static Term *compare_tags(const Deriver *deriver, const Comparison *comparison, Entity *left,
                          Entity *right) {
  return call_method(deriver, comparison->method, box_int(deriver, tag_of(deriver, left)),
                     box_int(deriver, tag_of(deriver, right)), NULL);
}

static void add_comparison(const Deriver *deriver, const Comparison *comparison) {
  const DataDecl *data = deriver->data;
  ClauseVector *clauses = &add_method(deriver, comparison->method)->clauses;
  for (size_t i = 0; i < data->constructors.count; i++) {
    size_t count = data->constructors.items[i]->fields.count;
    if (!count)
      continue;
    Opened left = open_constructor(deriver, data->constructors.items[i], "a");
    Opened right = open_constructor(deriver, data->constructors.items[i], "b");
    add_clause(deriver, clauses, left.pat, right.pat,
               comparison == &EQUAL ? all_fields_equal(deriver, left, right, count)
                                    : order_fields(deriver, comparison, left, right, count));
  }
  Entity *left = fresh(deriver, "a"), *right = fresh(deriver, "b");
  if (!data->constructors.count)
    add_clause(deriver, clauses, match_anything(deriver), match_anything(deriver),
               constant(deriver, comparison->if_equal));
  else if (data->constructors.count > 1 || !clauses->count)
    add_clause(deriver, clauses, match_evaluated(deriver, left), match_evaluated(deriver, right),
               compare_tags(deriver, comparison, left, right));
}

// a > b = b < a,   a >= b = not (a < b),   a <= b = not (b < a)
static void add_relative_of_less(const Deriver *deriver, const char *method, bool swap,
                                 bool negate) {
  Entity *left = fresh(deriver, "a"), *right = fresh(deriver, "b");
  Term *less = call_method(deriver, LESS.method, use(deriver, swap ? right : left),
                           use(deriver, swap ? left : right), NULL);
  add_clause(deriver, &add_method(deriver, method)->clauses, pat_variable(deriver->arena, left),
             pat_variable(deriver->arena, right),
             negate ? call_known(deriver, "GHC.Classes", "not", less, NULL) : less);
}

void derive_eq(const Deriver *deriver) {
  add_comparison(deriver, &EQUAL);
}

void derive_ord(const Deriver *deriver) {
  const DataDecl *data = deriver->data;
  add_comparison(deriver, &COMPARE);
  if (data->constructors.count > MOST_CONSTRUCTORS_WITH_LESS && !is_enumeration(data))
    return;
  add_comparison(deriver, &LESS);
  add_relative_of_less(deriver, ">", true, false);
  add_relative_of_less(deriver, ">=", false, true);
  add_relative_of_less(deriver, "<=", true, true);
}
