// Derives Show:
//
//   showsPrec p (C a1 a2) rest =
//     showParen (p > 10) (\s -> showString "C " (showsPrec 11 a1 (showString " " (... s)))) rest
#include "frontend/source/derive/deriver.h"

#include "frontend/source/syntax/characters.h"

// Each nested thunk holds all the later fields, which is quadratic.
enum { MOST_NESTED_FIELDS = 16 };

static Term *show_text(const Deriver *deriver, const char *text, Term *rest) {
  if (!*text)
    return rest;
  return call_known(deriver, "GHC.Show", "showString", string_literal(deriver, text), rest);
}

static const char *text_before_field(Arena *arena, const ConstructorDecl *constructor,
                                     size_t index) {
  Name name = constructor->entity->name;
  if (constructor->is_infix)
    return !index ? "" : arena_format(arena, name_is_symbolic(name) ? " %s " : " `%s` ", name);
  if (!constructor->is_record)
    return index ? " " : arena_format(arena, "%s ", prefix_form(arena, name));
  const char *label = prefix_form(arena, constructor->fields.items[index].label.name);
  return index ? arena_format(arena, ", %s = ", label)
               : arena_format(arena, "%s {%s = ", prefix_form(arena, name), label);
}

static Term *show_field(const Deriver *deriver, const ConstructorDecl *constructor, Opened opened,
                        size_t index, Term *rest) {
  const char *suffix = literal_suffix(&constructor->fields.items[index]);
  size_t precedence = constructor->is_record || suffix ? 0 : precedence_of(constructor) + 1;
  Term *value = call_method(deriver, "showsPrec", boxed_number(deriver, precedence),
                            boxed_field(deriver, opened, index),
                            show_text(deriver, suffix ? suffix : "", rest));
  return show_text(deriver, text_before_field(deriver->arena, constructor, index), value);
}

// foldr id rest [\s -> field1 s, \s -> field2 s, ...]
static Term *show_many_fields(const Deriver *deriver, const ConstructorDecl *constructor,
                              Opened opened, Term *rest) {
  Term *pieces = term_new(deriver->arena, TERM_LIST, deriver->span);
  for (size_t i = 0; i < constructor->fields.count; i++) {
    Entity *after = fresh(deriver, "after");
    Term *field = show_field(deriver, constructor, opened, i, use(deriver, after));
    VECTOR_PUSH(deriver->arena, &pieces->items, function_of(deriver, &after, 1, field));
  }
  return call(deriver, known_value(deriver, "GHC.Base", "foldr"),
              call_known(deriver, "GHC.Base", "id", NULL, NULL), rest, pieces);
}

static Term *show_fields(const Deriver *deriver, const ConstructorDecl *constructor, Opened opened,
                         Term *rest) {
  rest = show_text(deriver, constructor->is_record ? "}" : "", rest);
  if (constructor->fields.count > MOST_NESTED_FIELDS)
    return show_many_fields(deriver, constructor, opened, rest);
  for (size_t i = constructor->fields.count; i-- > 0;)
    rest = show_field(deriver, constructor, opened, i, rest);
  return rest;
}

static Term *show_constructor(const Deriver *deriver, const ConstructorDecl *constructor,
                              Opened opened, Entity *precedence, Term *rest) {
  Arena *arena = deriver->arena;
  if (!constructor->fields.count)
    return show_text(deriver, prefix_form(arena, constructor->entity->name), rest);
  Entity *after = fresh(deriver, "after");
  Term *inner = function_of(deriver, &after, 1,
                            show_fields(deriver, constructor, opened, use(deriver, after)));
  Term *needed = call_known(deriver, "GHC.Classes", ">", use(deriver, precedence),
                            boxed_number(deriver, precedence_of(constructor)));
  return call(deriver, known_value(deriver, "GHC.Show", "showParen"), needed, inner, rest);
}

void derive_show(const Deriver *deriver) {
  Arena *arena = deriver->arena;
  Entity *precedence = fresh(deriver, "precedence"), *value = fresh(deriver, "value");
  Entity *rest = fresh(deriver, "rest");
  Term *choice = term_case(arena, deriver->span, use(deriver, value), NULL, 0);
  for (size_t i = 0; i < deriver->data->constructors.count; i++) {
    const ConstructorDecl *constructor = deriver->data->constructors.items[i];
    Opened opened = open_constructor(deriver, constructor, "a");
    add_clause(deriver, &choice->match.clauses, opened.pat, NULL,
               show_constructor(deriver, constructor, opened, precedence, use(deriver, rest)));
  }
  Pat *params[] = {pat_variable(arena, precedence), pat_variable(arena, value),
                   pat_variable(arena, rest)};
  Definition *method = add_method(deriver, "showsPrec");
  VECTOR_PUSH(arena, &method->clauses,
              plain_clause(arena, deriver->span, params, LENGTH(params), choice));
}
