#include "frontend/explicit/syntax/tree.h"

Form *form_new(Arena *arena, FormKind kind, Span span) {
  Form *form = NEW(arena, Form);
  form->kind = kind;
  form->span = span;
  return form;
}

Form *form_name(Arena *arena, Spelling name) {
  Form *form = form_new(arena, FORM_NAME, name.span);
  form->name = name;
  return form;
}

Form *form_apply(Arena *arena, Form *function, Form *const *args, size_t count) {
  Form *form = form_new(arena, FORM_APPLY, function->span);
  form->apply.function = function;
  form->apply.args = (Forms){COPY_ARRAY(arena, Form *, args, count), count, count};
  return form;
}
