// Makes the forms that GHC's are rewritten as.
#include "frontend/explicit/ghc/adapter.h"

#include <string.h>

Spelling fresh_name(Reader *reader, Span span) {
  return (Spelling){intern_format("ds_adapted%zu", ++reader->linkage->names_made), span};
}

Form *build_name(Reader *reader, const char *name, Span span) {
  return form_name(reader->scratch, (Spelling){intern(name), span});
}

Form *build_resolved(Reader *reader, Meaning meaning, Span span) {
  Form *form = form_new(reader->scratch, FORM_RESOLVED, span);
  form->resolved = meaning_new(reader, meaning);
  return form;
}

Form *build_string(Reader *reader, const char *text, Span span) {
  Form *form = form_new(reader->scratch, FORM_LITERAL, span);
  form->literal = atom_string(reader->arena, text, strlen(text));
  return form;
}

Form *build_call(Reader *reader, Form *function, Form *arg) {
  return form_apply(reader->scratch, function, &arg, 1);
}

Form *build_lambda(Reader *reader, Spelling param, Form *body) {
  Form *form = form_new(reader->scratch, FORM_LAMBDA, param.span);
  VECTOR_PUSH(reader->scratch, &form->lambda.params, (WrittenBinder){.name = param});
  form->lambda.body = body;
  return form;
}

Form *build_retyped(Reader *reader, Form *form, const Type *from, const Type *to) {
  Form *retyped = form_new(reader->scratch, FORM_RETYPED, form->span);
  retyped->retyped.form = form;
  retyped->retyped.from = from;
  retyped->retyped.to = to;
  return retyped;
}

Form *build_let(Reader *reader, Spelling name, Form *value, Form *body) {
  Form *form = form_new(reader->scratch, FORM_LET, value->span);
  Equation *equation = NEW(reader->scratch, Equation);
  *equation = (Equation){.name = name, .value = value};
  form->let.group = NEW(reader->scratch, Equations);
  VECTOR_PUSH(reader->scratch, &form->let.group->equations, equation);
  form->let.body = body;
  return form;
}

Form *build_case(Reader *reader, Form *scrutinee, Spelling binder, const Branch *branches,
                 size_t count) {
  Form *form = form_new(reader->scratch, FORM_CASE, scrutinee->span);
  form->match.scrutinee = scrutinee;
  form->match.binder.name = binder;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(reader->scratch, &form->match.branches, branches[i]);
  return form;
}

WrittenBinders build_binders(Reader *reader, size_t count, Span span) {
  WrittenBinders binders = {0};
  while (binders.count < count)
    VECTOR_PUSH(reader->scratch, &binders, (WrittenBinder){.name = fresh_name(reader, span)});
  return binders;
}

Form *build_eval(Reader *reader, Form *scrutinee, Spelling binder, Form *body) {
  return build_case(reader, scrutinee, binder, &(Branch){ALT_DEFAULT, body->span, .body = body}, 1);
}

Form *build_evidence(Reader *reader, const Type *type, Span span) {
  return build_retyped(reader, build_name(reader, "()", span), NULL, type);
}

Form *build_error(Reader *reader, Span span) {
  return build_resolved(reader, (Meaning){.kind = MEANS_NOTHING}, span);
}

bool replace_call(const LibraryCall *call, size_t used, Form *replacement) {
  if (used < call->args.count)
    replacement = form_apply(call->reader->scratch, replacement, call->args.items + used,
                             call->args.count - used);
  *call->form = *replacement;
  call->form->span = call->span;
  return true;
}
