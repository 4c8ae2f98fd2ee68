// The functions that take a method out of a dictionary, or a field out of a record. Each is written
// only when something reaches it.
#include "frontend/source/build.h"
#include "frontend/source/infer/declare/declare.h"

// See Note [Wide records].
enum { FEWEST_DIRECT_SELECTORS = 16, MOST_PATTERN_VARIABLES = 128 * 128 };

// Adds the row `C _ x _ -> x` to a match.
static void add_selection(Arena *arena, Node *match, Symbol *constructor, size_t index) {
  TyVector fields = constructor->fields;
  const FieldDecl *decl = field_declaration(constructor, index);
  Symbol *field = symbol_new(arena, decl ? decl->label.name : intern("member"), match->span,
                             fields.items[index]);
  TypedPat **parts = NEW_ARRAY(arena, TypedPat *, fields.count);
  for (size_t i = 0; i < fields.count; i++)
    parts[i] = i == index ? typed_pat_variable(arena, field)
                          : typed_pat_new(arena, TYPED_PAT_ANY, match->span, fields.items[i]);
  Ty *type = match->match.scrutinees.items[0]->type;
  match_add(arena, match,
            constructor->owner->sort == TYCON_NEWTYPE
                ? parts[0]
                : typed_pat_constructor(arena, constructor, parts, match->span, type),
            node_symbol(arena, field, match->span));
}

Node *selector_value(Checker *checker, const Symbol *selector) {
  Arena *arena = checker->arena;
  Symbol *constructor = selector->owner->constructors.items[0];
  Symbol *dictionary =
      symbol_new(arena, intern("dictionary"), selector->span, selector->type->context.items[0]);
  Node *match = node_match(arena, node_symbol(arena, dictionary, selector->span), NULL,
                           selector->span, constructor->fields.items[selector->index]);
  add_selection(arena, match, constructor, selector->index);
  return node_lambda(arena, &dictionary, 1, match);
}

// Note [Wide records]
//
// An alternative in Core names every field, so n selectors of n fields would take n * n variables.
// So only the first that are reached get a `case` of their own, which is all of them up to 128
// fields. The others share one function:
//
//   $selectR = \i r -> case r of R x0 ... x999 -> case i of { 0# -> x0; ...; 999# -> x999 }
//   f7       = \r -> $selectR 7# r
static Symbol *select_by_number(Checker *checker, Symbol *constructor, Ty *type) {
  Arena *arena = checker->arena;
  TyCon *owner = constructor->owner;
  if (owner->select_by_number)
    return owner->select_by_number;
  Span span = constructor->span;
  Ty *number = checker->primitives[PRIMITIVE_INT], *result = unknown_type(checker);
  Symbol *params[] = {symbol_new(arena, intern("index"), span, number),
                      symbol_new(arena, intern("record"), span, type)};
  Node *choice = node_match(arena, node_symbol(arena, params[0], span), NULL, span, result);
  TypedPat **parts = NEW_ARRAY(arena, TypedPat *, constructor->fields.count);
  for (size_t i = 0; i < constructor->fields.count; i++) {
    Symbol *field = symbol_new(arena, intern("field"), span, constructor->fields.items[i]);
    TypedPat *index = typed_pat_new(arena, TYPED_PAT_ATOM, span, number);
    index->atom = atom_int((int64_t)i);
    parts[i] = typed_pat_variable(arena, field);
    if (!ty_is_unlifted(arena, field->type))
      match_add(arena, choice, index, node_symbol(arena, field, span));
  }
  Node *match = node_match(arena, node_symbol(arena, params[1], span), NULL, span, result);
  match_add(arena, match, typed_pat_constructor(arena, constructor, parts, span, type), choice);
  Node *value = node_lambda(arena, params, 2, match);
  Entity *entity = generated_variable(arena, span, intern_format("$select%s", constructor->name));
  entity->module = constructor->module;
  entity->inlining = INLINE_NEVER;
  owner->select_by_number = bind_symbol(checker, entity, value->type);
  owner->select_by_number->value = value;
  return owner->select_by_number;
}

static Node *select_from_wide(Checker *checker, Symbol *constructor, size_t index,
                              const Node *match) {
  Arena *arena = checker->arena;
  Node *args[] = {
      node_atom(arena, atom_int((int64_t)index), match->span, checker->primitives[PRIMITIVE_INT]),
      match->match.scrutinees.items[0]};
  return node_apply(
      arena, node_symbol(arena, select_by_number(checker, constructor, args[1]->type), match->span),
      args, 2, match->type);
}

static bool claims_direct_selector(TyCon *owner) {
  size_t count = ++owner->selectors_made;
  return owner->constructors.count != 1 || count <= FEWEST_DIRECT_SELECTORS ||
         count * owner->constructors.items[0]->fields.count <= MOST_PATTERN_VARIABLES;
}

Node *field_value(Checker *checker, const Symbol *field) {
  Arena *arena = checker->arena;
  TyCon *owner = tycon_of(checker, field->entity->parent);
  const Ty *type = field->type->kind == TY_FORALL ? field->type->body : field->type;
  Symbol *record = symbol_new(arena, intern("record"), field->span, type->args[0]);
  Node *match =
      node_match(arena, node_symbol(arena, record, field->span), NULL, field->span, type->args[1]);
  bool is_wide = !ty_is_unlifted(arena, match->type) && !claims_direct_selector(owner);
  for (size_t i = 0; i < owner->constructors.count; i++) {
    Symbol *constructor = owner->constructors.items[i];
    for (size_t j = constructor->dictionary_count; j < constructor->fields.count; j++) {
      if (field_declaration(constructor, j)->label.entity != field->entity)
        continue;
      if (is_wide)
        return node_lambda(arena, &record, 1, select_from_wide(checker, constructor, j, match));
      add_selection(arena, match, constructor, j);
    }
  }
  match_add(arena, match, typed_pat_new(arena, TYPED_PAT_ANY, field->span, record->type),
            node_failure_as(arena, FAILS_TO_SELECT,
                            arena_format(arena, "No match in record selector %s", field->name),
                            field->span, match->type));
  return node_lambda(arena, &record, 1, match);
}
