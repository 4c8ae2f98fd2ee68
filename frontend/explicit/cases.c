// Written `case` forms to Core.
#include "frontend/explicit/reader.h"

#include "frontend/explicit/ghc/ghc.h"
#include "frontend/explicit/rep_var.h"
#include <string.h>

typedef struct {
  Reader *reader;
  const Form *form;
  const Type *expected;
  Expr *scrutinee;
  Var *binder;
  const Type *result; // Of the branches so far.
} CaseInProgress;

static void translate_branch_body(CaseInProgress *match, const Branch *branch, Hole hole) {
  const Type *type = translate_form(match->reader, branch->body, match->expected, hole);
  match->result = common_type(match->reader, match->result, type);
}

static Var *open_field(Reader *reader, const WrittenBinder *binder, const Type *implied) {
  if (binder->banged)
    report_error(reader->diagnostics, binder->name.span,
                 "only a parameter can have a '!'\nevaluate a field with another 'case'");
  const Type *type = binder->type ? translate_type(reader, binder->type, NULL) : implied;
  Var *var = make_variable(reader, binder->name, settled_type(reader, type, binder->rep));
  open_variable(reader, binder->name, var);
  return var;
}

// The binder of a tuple stands for its components, so they get variables even under a default.
static Expr *translate_tuple_case(CaseInProgress *match, const Branch *branch) {
  Reader *reader = match->reader;
  const Type *whole = match->binder->type;
  bool has_pattern = branch->kind == ALT_TUPLE;
  size_t count = has_pattern ? branch->binders.count : whole->arg_count;
  Var **vars = NEW_ARRAY(reader->scratch, Var *, count);
  Meaning *tuple = meaning_new(reader, (Meaning){.kind = MEANS_TUPLE});
  open_name(reader, match->form->match.binder.name, tuple);
  for (size_t i = 0; i < count; i++) {
    WrittenBinder unnamed = {.name.span = branch->span};
    const WrittenBinder *binder = has_pattern ? &branch->binders.items[i] : &unnamed;
    bool is_known = whole->kind == TYPE_TUPLE && i < whole->arg_count;
    vars[i] = open_field(reader, binder, is_known ? whole->args[i] : type_any());
    if (reader->file->from_ghc && has_pattern && whole->kind != TYPE_NEVER)
      check_ghc_component(reader, binder);
    VECTOR_PUSH(reader->scratch, &tuple->components, atom_var(vars[i]));
  }
  Alt alt = alt_tuple(reader->arena, vars, count, NULL);
  translate_branch_body(match, branch, (Hole){&alt.body});

  if (is_guess(whole) || whole->kind == TYPE_NEVER) {
    const Type **components = NEW_ARRAY(reader->scratch, const Type *, count);
    for (size_t i = 0; i < count; i++)
      components[i] = vars[i]->type;
    match->binder->type = type_tuple(reader->arena, components, count);
  }
  return expr_case(reader->arena, match->scrutinee, match->binder, &alt, 1);
}

static Constructor *resolve_constructor(Reader *reader, const Branch *branch) {
  Spelling name = branch->constructor;
  if (branch->resolved)
    return branch->resolved;
  bool is_variable = name.text[0] >= 'a' && name.text[0] <= 'z';
  const Meaning *meaning = is_variable ? NULL : resolve_value(reader, name);
  if (!meaning || (meaning->kind != MEANS_CONSTRUCTOR && meaning->kind != MEANS_NOTHING))
    report_error(reader->diagnostics, name.span, "'%s' is not the constructor of a data type%s",
                 name.text,
                 is_variable ? "\nto name the value, write: case ... of name { _ -> ... }" : "");
  if (!meaning || meaning->kind != MEANS_CONSTRUCTOR)
    return NULL;
  size_t fields = meaning->constructor->field_count;
  if (fields == branch->binders.count)
    return meaning->constructor;
  report_error(reader->diagnostics, branch->span, "'%s' has %zu field%s, but the pattern has %zu",
               name.text, fields, fields == 1 ? "" : "s", branch->binders.count);
  return NULL;
}

static Alt translate_branch(CaseInProgress *match, const Branch *branch) {
  Reader *reader = match->reader;
  size_t mark = reader->shadows.count;
  Alt alt = {.kind = branch->kind, .literal = branch->literal, .var_count = branch->binders.count};
  alt.vars = NEW_ARRAY(reader->arena, Var *, alt.var_count);
  if (alt.kind == ALT_CONSTRUCTOR && !(alt.constructor = resolve_constructor(reader, branch)))
    alt.kind = ALT_DEFAULT;
  const Type *whole = match->binder->type;
  if (alt.constructor && whole->kind == TYPE_VARIABLE)
    match->binder->type = &alt.constructor->data->type;
  for (size_t i = 0; i < alt.var_count; i++) {
    const Type *implied = alt.constructor ? field_type_in(alt.constructor, i, whole) : type_never();
    alt.vars[i] = open_field(reader, &branch->binders.items[i], implied);
    if (alt.constructor && alt.constructor->fields[i].strict)
      map_add(reader->scratch, &reader->linkage->evaluated, alt.vars[i]);
  }
  translate_branch_body(match, branch, (Hole){&alt.body});
  close_names(reader, mark);
  return alt;
}

static bool covers_everything(AltVector alts) {
  if (alts.count == 0)
    return true;
  const Constructor *first = alts.items[0].constructor;
  return first ? alts.count >= first->data->constructors.count : alts.items[0].kind == ALT_TUPLE;
}

// GHC leaves out only what cannot happen. Anyone else may be mistaken, and should be told where.
static Expr *unmatched(Reader *reader, Span span) {
  const char *message = arena_format(reader->scratch, "%s: no alternative of the case matches",
                                     span_describe(reader->scratch, span));
  Atom operand = atom_string(reader->arena, message, strlen(message));
  return expr_at(span, expr_primop(reader->arena, PRIM_FAIL, &operand));
}

static bool is_floating(const Alt *alt) {
  return alt->kind == ALT_LITERAL &&
         (alt->literal.kind == ATOM_DOUBLE || alt->literal.kind == ATOM_FLOAT);
}

// case x of { 1.0## -> a; _ -> b }  ==>  case x ==## 1.0## of { 1# -> a; _ -> b }
static Expr *compare_in_turn(CaseInProgress *match, AltVector alts, Expr *otherwise) {
  Reader *reader = match->reader;
  for (size_t i = alts.count; i-- > 0;) {
    Atom operands[] = {atom_var(match->binder), alts.items[i].literal};
    Primop equal = operands[1].kind == ATOM_FLOAT ? PRIM_FLOAT_EQ : PRIM_DOUBLE_EQ;
    Alt outcomes[] = {alt_literal(atom_int(1), alts.items[i].body), alt_default(otherwise)};
    Var *outcome = make_variable(reader, (Spelling){0}, type_primitive(PRIMITIVE_INT));
    otherwise = expr_case(reader->arena, expr_primop(reader->arena, equal, operands), outcome,
                          outcomes, LENGTH(outcomes));
  }
  return expr_eval(reader->arena, match->scrutinee, match->binder, otherwise);
}

// GHC writes the default first, and Core wants it last.
static Expr *translate_branches(CaseInProgress *match) {
  Reader *reader = match->reader;
  const Form *form = match->form;
  AltVector alts = {0};
  Expr *otherwise = NULL;
  bool all_floating = true;
  for (size_t i = 0; i < form->match.branches.count; i++) {
    const Branch *branch = &form->match.branches.items[i];
    Alt alt = translate_branch(match, branch);
    if (branch->kind != ALT_DEFAULT)
      VECTOR_PUSH(reader->scratch, &alts, alt);
    else if (otherwise)
      report_error(reader->diagnostics, branch->span, "there are two default alternatives");
    otherwise = branch->kind == ALT_DEFAULT ? alt.body : otherwise;
    all_floating = all_floating && (branch->kind == ALT_DEFAULT || is_floating(&alt));
  }
  all_floating = all_floating && alts.count;
  if (!otherwise && (all_floating || (!reader->file->from_ghc && !covers_everything(alts))))
    otherwise = unmatched(reader, form->span);
  if (all_floating)
    return compare_in_turn(match, alts, otherwise);
  if (otherwise)
    VECTOR_PUSH(reader->scratch, &alts, alt_default(otherwise));
  return expr_case(reader->arena, match->scrutinee, match->binder, alts.items, alts.count);
}

const Type *never_return(Reader *reader, Span span, const Type *type, Hole hole) {
  Var *binder = make_variable(reader, (Spelling){NULL, span}, type);
  return fill_hole(reader, hole, span, expr_case(reader->arena, *hole.place, binder, NULL, 0));
}

// Returns what the patterns say of the scrutinee's representation, or null.
static const Type *type_of_patterns(const Form *form) {
  for (size_t i = 0; i < form->match.branches.count; i++) {
    const Branch *branch = &form->match.branches.items[i];
    if (branch->kind == ALT_LITERAL)
      return atom_type(branch->literal);
    if (branch->kind == ALT_CONSTRUCTOR)
      return type_any();
  }
  return NULL;
}

const Type *translate_case(Reader *reader, const Form *form, const Type *expected, Hole hole) {
  CaseInProgress match = {reader, form, expected, .result = type_never()};
  const WrittenBinder *binder = &form->match.binder;
  const Type *declared = binder->type ? translate_type(reader, binder->type, NULL) : NULL;
  const Type *hint = declared ? declared : type_of_patterns(form);
  const Type *found = translate_form(reader, form->match.scrutinee, hint, (Hole){&match.scrutinee});
  match.binder =
      make_variable(reader, binder->name, better_type(declared, operand_type(found, hint)));
  if (!binder->name.text)
    match.binder->span = form->span;
  map_add(reader->scratch, &reader->linkage->evaluated, match.binder);

  size_t mark = reader->shadows.count;
  const Branch *only = form->match.branches.count == 1 ? form->match.branches.items : NULL;
  Expr *expr;
  if (only && (only->kind == ALT_TUPLE ||
               (only->kind == ALT_DEFAULT && match.binder->type->kind == TYPE_TUPLE))) {
    expr = translate_tuple_case(&match, only);
  } else {
    open_variable(reader, binder->name, match.binder);
    expr = translate_branches(&match);
  }
  close_names(reader, mark);
  *hole.place = expr_at(form->span, expr);
  return match.result;
}
