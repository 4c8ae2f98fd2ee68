// Rewrites GHC's forms as ours. Most are calls of names that mean something special to GHC.
#include "frontend/explicit/ghc/adapter.h"

#include "frontend/explicit/rep_var.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

// Names that our library spells otherwise, or could not spell at all. Each is looked for in the
// modules that stand for GHC's, which for these include those of Corec.GhcDump.
static const struct {
  const char *theirs, *ours;
} RENAMED[] = {
    {"$mErrorCall", "matchErrorCall"},
    {"$bErrorCall", "buildErrorCall"},
    {"$mEmpty", "matchEmpty"},
    {"$bEmpty", "empty"},
    {"$m:<|", "matchFirst"},
    {"$b:<|", "<|"},
    {"$m:|>", "matchLast"},
    {"$b:|>", "|>"},
    {"SomeTypeRep", "someTypeRep"},
    {"NatS#", "naturalFromWord#"},
    {"NS", "naturalFromWord#"},
    {"NB", "naturalFromBigNat#"},
    {"S#", "IS"},
    {"assertError", "assert"},
};

static bool adapt_renamed(const LibraryCall *call) {
  for (size_t i = 0; i < LENGTH(RENAMED); i++)
    if (strcmp(call->name, RENAMED[i].theirs) == 0) {
      Name spelling = intern_format("%s.%s", call->module, RENAMED[i].ours);
      return replace_call(call, 0, build_name(call->reader, spelling, call->span));
    }
  return false;
}

// GHC uses ($) and ($!) at any representation of the result, which only a plain call can have.
static bool adapt_dollar(const LibraryCall *call) {
  Reader *reader = call->reader;
  bool is_strict = strcmp(call->name, "$!") == 0;
  if ((!is_strict && strcmp(call->name, "$") != 0) || !has_prefix(call->module, "GHC.") ||
      call->args.count < 2)
    return false;
  if (!is_strict)
    return replace_call(call, 1, call->args.items[0]);
  Spelling value = fresh_name(reader, call->span);
  Form *arg = call->args.items[1];
  call->args.items[1] = form_name(reader->scratch, value);
  Form *applied =
      form_apply(reader->scratch, call->args.items[0], call->args.items + 1, call->args.count - 1);
  return replace_call(call, call->args.count, build_eval(reader, arg, value, applied));
}

// (f x) y  ==>  f x y
static void flatten_application(Reader *reader, Form *form) {
  while (form->apply.function->kind == FORM_APPLY) {
    Form inner = *form->apply.function;
    for (size_t i = 0; i < form->apply.args.count; i++)
      VECTOR_PUSH(reader->scratch, &inner.apply.args, form->apply.args.items[i]);
    form->apply = inner.apply;
  }
}

static bool adapt_library_call(Reader *reader, Form *form) {
  const Form *head = form->kind == FORM_APPLY ? form->apply.function : form;
  if (head->kind != FORM_NAME)
    return false;
  const Meaning *known = map_get(&reader->values, head->name.text);
  if ((known && known->kind == MEANS_LOCAL) ||
      (find_defined(reader, head->name) && !has_prefix(unqualified(head->name.text), "$tc")))
    return false;
  Name module = qualifier_of(head->name.text);
  LibraryCall call = {.reader = reader,
                      .form = form,
                      .span = form->span,
                      .module = module ? module : "GHC.Prim",
                      .name = unqualified(head->name.text)};
  if (form->kind == FORM_APPLY) {
    call.args = form->apply.args;
    call.types = form->apply.types;
  }
  return adapt_dollar(&call) || adapt_sum(&call) || adapt_primop(&call) || adapt_evidence(&call) ||
         adapt_renamed(&call);
}

// Tells whether the form was rewritten, so that it has to be looked at again.
static bool adapt_once(Reader *reader, Form *form, const Type *expected) {
  if (form->kind == FORM_CAST) {
    adapt_cast(reader, form, expected);
    return true;
  }
  if (form->kind == FORM_COERCION) {
    *form = *build_evidence(reader, coercion_type(), form->span);
    return true;
  }
  if (!reader->file->from_ghc)
    return false;
  if (form->kind == FORM_APPLY)
    flatten_application(reader, form);
  if ((form->kind == FORM_APPLY ? form->apply.function : form)->kind == FORM_C_CALL) {
    adapt_c_call(reader, form);
    return true;
  }
  return adapt_library_call(reader, form);
}

void adapt_ghc_form(Reader *reader, Form *form, const Type *expected) {
  while (!form->adapted && adapt_once(reader, form, expected))
    continue;
  bool is_new_call = form->kind == FORM_APPLY && !form->adapted;
  form->adapted = true;
  if (!is_new_call)
    return;
  match_evidence(reader, form);
  if (reader->file->from_ghc)
    mend_strings(reader, form);
}

// The first fields of a GADT's constructor are coercions, which ours does not have. In the library
// only `Refl` is one.
static void bind_coercions(Reader *reader, Branch *branch) {
  const Meaning *meaning = resolve_value(reader, branch->constructor);
  if (meaning->kind != MEANS_CONSTRUCTOR ||
      (meaning->constructor->field_count && !find_defined(reader, branch->constructor)))
    return;
  while (branch->binders.count > meaning->constructor->field_count) {
    Spelling name = branch->binders.items[0].name;
    if (name.text)
      branch->body =
          build_let(reader, name, build_evidence(reader, coercion_type(), name.span), branch->body);
    branch->binders.items++;
    branch->binders.count--;
  }
}

// A function whose last argument is a state token gives one back first, though it may go unused.
static void mark_state(Reader *reader, const Form *scrutinee, WrittenBinder *first) {
  if (scrutinee->kind != FORM_APPLY || scrutinee->apply.args.count == 0)
    return;
  const Form *last = scrutinee->apply.args.items[scrutinee->apply.args.count - 1];
  const Type *state = type_primitive(PRIMITIVE_STATE);
  if (settled_type(reader, type_any(), last->rep) != state)
    return;
  first->type = NEW(reader->scratch, WrittenType);
  *first->type = (WrittenType){WRITTEN_OPAQUE, .translated = state};
}

// GHC evaluates a value for a strict field by matching it, even if its constructor is not exported.
static bool only_evaluates(Reader *reader, const Form *match, const Branch *branch) {
  for (size_t i = 0; i < branch->binders.count; i++)
    if (branch->binders.items[i].name.text)
      return false;
  return match->match.branches.count == 1 && qualifier_of(branch->constructor.text) &&
         !find_defined(reader, branch->constructor);
}

void adapt_ghc_pattern(Reader *reader, const Form *match, Branch *branch, const Type *subject) {
  if (branch->kind == ALT_TUPLE && branch->binders.count &&
      !is_settled(match->match.scrutinee->rep))
    mark_state(reader, match->match.scrutinee, branch->binders.items);
  if (branch->kind != ALT_CONSTRUCTOR || branch->resolved)
    return;
  Name name = unqualified(branch->constructor.text);
  if (strcmp(name, "(##)") == 0) {
    branch->kind = ALT_TUPLE;
  } else if (only_evaluates(reader, match, branch)) {
    *branch = (Branch){ALT_DEFAULT, branch->span, .body = branch->body};
  } else if (strcmp(name, "Eq#") == 0 || strcmp(name, "HEq#") == 0 ||
             strcmp(name, "MkCoercible") == 0 || strcmp(name, "UnsafeRefl") == 0) {
    branch->constructor.text = intern("()");
    bind_coercions(reader, branch);
  } else if (!adapt_sum_pattern(reader, branch, subject) && name_is_constructor(name)) {
    bind_coercions(reader, branch);
  }
}
