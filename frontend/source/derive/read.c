// Derives Read, as a table with a precedence and a reader for each constructor:
//
//   data T = A | B Int | T :+ T      infixr 5 :+
//
//   readPrec = alternatives
//     [ (11, start A `expect` "A")
//     , (10, start B `expect` "B" `field` 11)
//     , (5,  start (:+) `field` 6 `expect` ":+" `field` 6) ]
#include "frontend/source/derive/deriver.h"

#include "frontend/source/syntax/characters.h"
#include <string.h>

static const char READERS[] = "GHC.Read";

static Term *expect(const Deriver *deriver, Term *reader, const char *token) {
  return call_known(deriver, READERS, "expect", reader, string_literal(deriver, token));
}

static Term *expect_field(const Deriver *deriver, Term *reader, size_t precedence) {
  return call_known(deriver, READERS, "field", reader, boxed_number(deriver, precedence));
}

// To `lex`, the hashes that end a name such as W# are a token of their own.
static Term *expect_name(const Deriver *deriver, Term *reader, Name name) {
  const char *hashes = name_is_symbolic(name) ? NULL : strchr(name, '#');
  if (!hashes)
    return expect(deriver, reader, name);
  const char *letters = arena_format(deriver->arena, "%.*s", (int)(hashes - name), name);
  return expect(deriver, expect(deriver, reader, letters), hashes);
}

static Term *expect_prefix_name(const Deriver *deriver, Term *reader, Name name) {
  if (!name_is_symbolic(name))
    return expect_name(deriver, reader, name);
  return expect(deriver, expect_name(deriver, expect(deriver, reader, "("), name), ")");
}

static Term *expect_infix_name(const Deriver *deriver, Term *reader, Name name) {
  if (name_is_symbolic(name))
    return expect_name(deriver, reader, name);
  return expect(deriver, expect_name(deriver, expect(deriver, reader, "`"), name), "`");
}

static Term *read_record(const Deriver *deriver, const ConstructorDecl *constructor, Term *reader) {
  for (size_t i = 0; i < constructor->fields.count; i++) {
    reader = expect(deriver, reader, i ? "," : "{");
    reader = expect_prefix_name(deriver, reader, constructor->fields.items[i].label.name);
    reader = expect_field(deriver, expect(deriver, reader, "="), 0);
  }
  return expect(deriver, reader, "}");
}

static Term *read_constructor(const Deriver *deriver, const ConstructorDecl *constructor) {
  Name name = constructor->entity->name;
  size_t inner = precedence_of(constructor) + 1;
  Term *reader = call_known(deriver, READERS, "start", use(deriver, constructor->entity), NULL);
  if (constructor->is_infix) {
    reader = expect_infix_name(deriver, expect_field(deriver, reader, inner), name);
    return expect_field(deriver, reader, inner);
  }
  reader = expect_prefix_name(deriver, reader, name);
  if (constructor->is_record && constructor->fields.count)
    return read_record(deriver, constructor, reader);
  for (size_t i = 0; i < constructor->fields.count; i++)
    reader = expect_field(deriver, reader, inner);
  return reader;
}

void derive_read(const Deriver *deriver) {
  Term *table = term_new(deriver->arena, TERM_LIST, deriver->span);
  for (size_t i = 0; i < deriver->data->constructors.count; i++) {
    const ConstructorDecl *constructor = deriver->data->constructors.items[i];
    bool needs_no_parentheses = constructor->is_record || !constructor->fields.count;
    Term *precedence = boxed_number(deriver, needs_no_parentheses ? APPLICATION_PRECEDENCE + 1
                                                                  : precedence_of(constructor));
    VECTOR_PUSH(deriver->arena, &table->items,
                call(deriver, tuple_constructor(deriver->set, 2), precedence,
                     read_constructor(deriver, constructor), NULL));
  }
  define_method(deriver, "readPrec", NULL, NULL,
                call_known(deriver, READERS, "alternatives", table, NULL));
}
