// The wording of type errors, and their order.
#include "frontend/source/infer/errors.h"
#include "frontend/source/derive/derive.h"
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/ty_print.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>

static const char *const EXAMPLE_LITERALS[PRIMITIVE_COUNT] = {
    [PRIMITIVE_INT] = "1#",       [PRIMITIVE_WORD] = "1##",   [PRIMITIVE_CHAR] = "'a'#",
    [PRIMITIVE_DOUBLE] = "1.0##", [PRIMITIVE_FLOAT] = "1.0#",
};

static void add_error(Checker *checker, Span span, const Text *message, bool may_be_spurious) {
  TypeError entry = {span, text_string(message), checker->errors.count, may_be_spurious};
  VECTOR_PUSH(checker->arena, &checker->errors, entry);
}

void type_error(Checker *checker, Span span, const char *format, ...) {
  Text message = {.arena = checker->arena};
  TEXT_FORMAT_ARGUMENTS(&message, format);
  add_error(checker, span, &message, false);
}

static const char *origin_of(const TyCon *head) {
  return head->entity && head->entity->module ? head->entity->module->name : "this file";
}

// Adds what is worth saying about two types that are simply not the same.
static void explain_difference(Checker *checker, Text *message, TyPrinter *printer,
                               Mismatch mismatch) {
  Arena *arena = checker->arena;
  const Ty *wanted_box = boxed_type(checker, mismatch.left),
           *found_box = boxed_type(checker, mismatch.right);
  const TyCon *left = ty_head(arena, mismatch.left), *right = ty_head(arena, mismatch.right);
  Ty *variable = ty_view(arena, left ? mismatch.right : mismatch.left);
  if (wanted_box && wanted_box->head == right)
    text_format(message, "\nhint: the pattern '%s x' takes the '%s' out of its box",
                box_constructor(wanted_box)->name, left->name);
  else if (found_box && found_box->head == left)
    text_format(message, "\nhint: '%s x' puts an '%s' in its box", box_constructor(found_box)->name,
                right->name);
  else if (variable->kind == TY_VARIABLE && variable->hidden_by)
    text_format(message,
                "\n'%s' is hidden by the constructor '%s', so it stands for any type at all",
                show_ty(printer, variable), variable->hidden_by);
  else if (variable->kind == TY_VARIABLE)
    text_format(message, "\n'%s' comes from a signature, so it stands for any type at all",
                show_ty(printer, variable));
  else if (left && right && left != right && left->name == right->name)
    text_format(message, "\none '%s' is defined in %s, and the other in %s", left->name,
                origin_of(left), origin_of(right));
  else if (right == arrow_tycon() && left != right)
    text_append(message, "\nhint: a function may be missing an argument");
}

static void explain_refinement(Checker *checker, Text *message, TyPrinter *printer, Ty *type) {
  type = ty_follow(checker->arena, type);
  if (type->kind == TY_VARIABLE && type->refinement)
    text_format(message, "\nhere '%s' is '%s'", type->name, show_ty(printer, type->refinement));
}

static void explain_mismatch(Checker *checker, Text *message, TyPrinter *printer,
                             Mismatch mismatch) {
  const char *left = show_ty(printer, mismatch.left), *right = show_ty(printer, mismatch.right);
  const Ty *box = boxed_type(checker, mismatch.right);
  switch (mismatch.kind) {
  case MISMATCH_DIFFERENT:
    explain_refinement(checker, message, printer, mismatch.left);
    explain_refinement(checker, message, printer, mismatch.right);
    explain_difference(checker, message, printer, mismatch);
    break;
  case MISMATCH_INFINITE:
    text_format(message, "\n'%s' would have to be the infinite type '%s'", left, right);
    break;
  case MISMATCH_UNLIFTED:
    text_format(message, "\n'%s' is unlifted, so a type variable cannot stand for it", right);
    if (box)
      text_format(message, "\nhint: box it with '%s', or use primops on it",
                  box_constructor(box)->name);
    break;
  case MISMATCH_POLYMORPHIC:
    text_format(message, "\na type variable cannot stand for the polymorphic type '%s'", right);
    break;
  case MISMATCH_ESCAPE:
    if (mismatch.right->hidden_by)
      text_format(message,
                  "\nthe type '%s' is hidden by the constructor '%s', so it cannot leave the match",
                  right, mismatch.right->hidden_by);
    else
      text_format(message, "\nthe type variable '%s' would escape from its 'forall' or signature",
                  right);
    break;
  }
}

void mismatch_error(Checker *checker, Span span, Ty *expected, Ty *found, Mismatch mismatch) {
  TyPrinter printer = {.arena = checker->arena};
  Text message = {.arena = checker->arena};
  const char *wanted = show_ty(&printer, expected), *got = show_ty(&printer, found);
  if (mismatch.kind == MISMATCH_UNLIFTED && mismatch.left == ty_view(checker->arena, expected))
    text_format(&message, "expected a value of a lifted type, found '%s'", got);
  else if (mismatch.kind == MISMATCH_UNLIFTED && mismatch.left == ty_view(checker->arena, found))
    text_format(&message, "expected '%s', found a value of a lifted type", wanted);
  else
    text_format(&message, "expected '%s', found '%s'", wanted, got);
  if (mismatch.kind == MISMATCH_DIFFERENT && mismatch.left != expected)
    text_format(&message, "\n'%s' is not '%s'", show_ty(&printer, mismatch.right),
                show_ty(&printer, mismatch.left));
  explain_mismatch(checker, &message, &printer, mismatch);
  add_error(checker, span, &message, false);
}

bool expect_type(Checker *checker, Span span, Ty *expected, Ty *found) {
  Mismatch mismatch;
  if (equate(checker, span, expected, found, &mismatch))
    return true;
  mismatch_error(checker, span, expected, found, mismatch);
  return false;
}

void boxed_literal_error(Checker *checker, Span span, Ty *expected) {
  const TyCon *head = ty_head(checker->arena, expected);
  const char *example = head->sort == TYCON_PRIMITIVE ? EXAMPLE_LITERALS[head->primitive] : NULL;
  type_error(checker, span, "expected '%s', found a boxed number%s%s",
             show_one_ty(checker->arena, expected),
             example ? "\nhint: write such a literal like " : "", example ? example : "");
}

static void append_cause(Text *message, TyPrinter *printer, const Evidence *wanted) {
  text_format(message, ", which %s%s%s needs", wanted->wanted.cause ? "'" : "",
              wanted->wanted.cause ? wanted->wanted.cause : "this literal",
              wanted->wanted.cause ? "'" : "");
  const Evidence *root = wanted;
  while (root->parent)
    root = root->parent;
  if (root != wanted)
    text_format(message, " for '%s'", show_ty(printer, root->constraint));
}

// Tells whether the definition at hand already has this complaint, about another place.
static bool is_repeat(const Checker *checker, const Text *message, size_t length) {
  for (size_t i = checker->errors.count; i-- > 0 && checker->errors.items[i].may_be_spurious;)
    if (strncmp(checker->errors.items[i].message, text_string(message), length) == 0)
      return true;
  return false;
}

static void advise_on_instance(Checker *checker, Text *message, TyPrinter *printer,
                               const Evidence *wanted) {
  Arena *arena = checker->arena;
  const Ty *constraint = ty_view(arena, wanted->constraint);
  const TyCon *class_tycon = class_of(arena, wanted->constraint);
  if (!class_tycon || constraint->arg_count == 0)
    return;
  Ty *type = ty_view(arena, constraint->args[constraint->arg_count - 1]);
  const TyCon *head = ty_head(arena, type);
  if (!head)
    text_format(message, "\nhint: add '%s' to the context %s", show_ty(printer, wanted->constraint),
                type->kind == TY_VARIABLE && type->hidden_by
                    ? arena_format(arena, "of the constructor '%s'", type->hidden_by)
                    : "that binds its type variable");
  else if (head == arrow_tycon())
    text_append(message, "\nhint: a function may have too few arguments, or a value too many");
  else if (head->entity && span_is_users(head->entity->span) &&
           class_tycon->entity->module->in_library && is_derivable(class_tycon->name))
    text_format(message, "\nhint: add 'deriving %s' to the declaration of '%s'", class_tycon->name,
                head->name);
  else if (!wanted->wanted.cause && !wanted->parent)
    text_format(message, "\nexpected '%s', found a %s", show_ty(printer, constraint->args[0]),
                class_tycon->entity == find_known(checker, KNOWN_NUM) ? "number" : "fraction");
}

void no_instance_error(Checker *checker, const Evidence *wanted) {
  TyPrinter printer = {.arena = checker->arena};
  Text message = {.arena = checker->arena};
  const TyCon *class_tycon = class_of(checker->arena, wanted->constraint);
  if (class_tycon && map_has(&checker->module->doubtful, class_tycon->name))
    return;
  text_format(&message, "no instance for '%s'", show_ty(&printer, wanted->constraint));
  if (is_repeat(checker, &message, message.length))
    return;
  append_cause(&message, &printer, wanted);
  advise_on_instance(checker, &message, &printer, wanted);
  add_error(checker, wanted->wanted.span, &message, true);
}

void coercion_error(Checker *checker, const Evidence *wanted, Mismatch mismatch) {
  TyPrinter printer = {.arena = checker->arena};
  Text message = {.arena = checker->arena};
  Ty *const *sides = ty_view(checker->arena, wanted->constraint)->args;
  text_format(&message, "cannot coerce '%s'", show_ty(&printer, sides[0]));
  text_format(&message, " to '%s'", show_ty(&printer, sides[1]));
  append_cause(&message, &printer, wanted);
  if (mismatch.left) {
    text_format(&message, "\n'%s' is not ", show_ty(&printer, mismatch.left));
    text_format(&message, "'%s', nor a newtype of it whose constructor is exported",
                show_ty(&printer, mismatch.right));
  }
  add_error(checker, wanted->wanted.span, &message, true);
}

void equality_error(Checker *checker, const Evidence *wanted, Mismatch mismatch) {
  Ty *const *sides = ty_view(checker->arena, wanted->constraint)->args;
  if (!wanted->wanted.cause && !wanted->parent) { // It is a postponed unification.
    mismatch_error(checker, wanted->wanted.span, sides[0], sides[1], mismatch);
    return;
  }
  TyPrinter printer = {.arena = checker->arena};
  Text message = {.arena = checker->arena};
  text_format(&message, "cannot satisfy '%s'", show_ty(&printer, wanted->constraint));
  append_cause(&message, &printer, wanted);
  explain_mismatch(checker, &message, &printer, mismatch);
  add_error(checker, wanted->wanted.span, &message, false);
}

void ambiguity_error(Checker *checker, const Evidence *wanted) {
  TyPrinter printer = {.arena = checker->arena};
  Text message = {.arena = checker->arena};
  text_format(&message, "ambiguous type in '%s'", show_ty(&printer, wanted->constraint));
  append_cause(&message, &printer, wanted);
  text_append(&message, "\nhint: nothing decides the type; add an annotation such as ':: Int'");
  add_error(checker, wanted->wanted.span, &message, false);
}

bool drop_spurious_errors(Checker *checker, size_t first) {
  TypeError *errors = checker->errors.items;
  size_t kept = first;
  for (size_t i = first; i < checker->errors.count; i++)
    if (!errors[i].may_be_spurious)
      errors[kept++] = errors[i];
  if (kept > first)
    checker->errors.count = kept;
  for (size_t i = first; i < checker->errors.count; i++)
    errors[i].may_be_spurious = false;
  return kept > first;
}

static int compare_errors(const void *left, const void *right) {
  const TypeError *a = left, *b = right;
  if (a->span.file != b->span.file)
    return strcmp(a->span.file ? a->span.file->path : "", b->span.file ? b->span.file->path : "");
  if (a->span.start != b->span.start)
    return a->span.start < b->span.start ? -1 : 1;
  return (a->serial > b->serial) - (a->serial < b->serial);
}

bool report_type_errors(Checker *checker) {
  Diagnostics *diagnostics = checker->modules->diagnostics;
  VECTOR_SORT(checker->errors, compare_errors);
  TypeError *errors = checker->errors.items;
  for (size_t i = 0; i < checker->errors.count; i++)
    if (i == 0 || errors[i].span.file != errors[i - 1].span.file ||
        errors[i].span.start != errors[i - 1].span.start)
      report_error(diagnostics, errors[i].span, "%s", errors[i].message);
  checker->errors.count = 0;
  return diagnostics->error_count == 0;
}
