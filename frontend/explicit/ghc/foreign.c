// GHC writes a foreign import where it is called, with a type in which every value is unboxed.
#include "frontend/explicit/ghc/adapter.h"

#include <string.h>

// Returns C_VOID if C has no type for it. Before 9.2, GHC takes each integer at full width and then
// narrows it; since then, the type says how wide it is.
static CType c_type_for(Reader *reader, WrittenType *written) {
  static const char *const SIZED[C_TYPE_COUNT] = {
      [C_INT8] = "Int8#",   [C_INT16] = "Int16#",   [C_INT32] = "Int32#",
      [C_UINT8] = "Word8#", [C_UINT16] = "Word16#", [C_UINT32] = "Word32#"};
  static const CType BY_PRIMITIVE[PRIMITIVE_COUNT] = {
      [PRIMITIVE_INT] = C_INT64,        [PRIMITIVE_WORD] = C_UINT64,
      [PRIMITIVE_CHAR] = C_CHAR,        [PRIMITIVE_ADDR] = C_POINTER,
      [PRIMITIVE_DOUBLE] = C_DOUBLE,    [PRIMITIVE_FLOAT] = C_FLOAT,
      [PRIMITIVE_BYTE_ARRAY] = C_BYTES, [PRIMITIVE_MUTABLE_BYTE_ARRAY] = C_BYTES,
  };
  const Type *type = translate_type(reader, written, NULL);
  if (type->kind != TYPE_PRIMITIVE)
    return C_VOID;
  for (int i = 0; i < C_TYPE_COUNT; i++)
    if (SIZED[i] && strcmp(SIZED[i], unqualified(written->name.text)) == 0)
      return (CType)i;
  return BY_PRIMITIVE[type->primitive];
}

// Fills in the signature from `a -> b -> State# -> (# State#, r #)`, and tells whether it could.
static bool read_signature(Reader *reader, WrittenType *type, Foreign *foreign) {
  VECTOR(CType) params = {0};
  for (CType param; type->kind == WRITTEN_FUNCTION &&
                    (param = c_type_for(reader, type->args.items[0])) != C_VOID;
       type = type->args.items[1])
    VECTOR_PUSH(reader->arena, &params, param);
  if (type->kind != WRITTEN_FUNCTION ||
      type_rep(translate_type(reader, type->args.items[0], NULL)) != REP_VOID ||
      type->args.items[1]->kind != WRITTEN_UNBOXED)
    return false;
  WrittenTypes returned = type->args.items[1]->args;
  foreign->params = params.items;
  foreign->param_count = params.count;
  foreign->result = returned.count == 2 ? c_type_for(reader, returned.items[1]) : C_VOID;
  foreign->has_effects = true;
  return returned.count == 1 || (foreign->result != C_VOID && foreign->result != C_BYTES);
}

// GHC's call without a result returns (# State# #), where ours returns State#.
static Form *in_tuple(Reader *reader, Form *call) {
  Spelling state = fresh_name(reader, call->span);
  Form *tuple = form_new(reader->scratch, FORM_UNBOXED_TUPLE, call->span);
  VECTOR_PUSH(reader->scratch, &tuple->apply.args, form_name(reader->scratch, state));
  return build_eval(reader, call, state, tuple);
}

static void report_unusable(Reader *reader, Name symbol, Span span) {
  if (!symbol)
    report_error(reader->diagnostics, span,
                 "this GHC does not print which C function it calls; GHC 9 does");
  else
    report_error(reader->diagnostics, span, "'%s' has a type that corec cannot pass to C", symbol);
}

void adapt_c_call(Reader *reader, Form *form) {
  Form *head = form->kind == FORM_APPLY ? form->apply.function : form;
  if (head != form && head->c_call.foreign.symbol == intern("createAdjustor") &&
      adapt_callback(reader, form))
    return;
  Foreign *foreign = COPY_ARRAY(reader->arena, Foreign, &head->c_call.foreign, 1);
  if (!foreign->symbol ||
      (foreign->kind != FOREIGN_ADDRESS && !read_signature(reader, head->c_call.type, foreign))) {
    report_unusable(reader, foreign->symbol, head->span);
    *form = *build_error(reader, form->span);
    return;
  }
  *head = *build_resolved(reader, (Meaning){MEANS_FOREIGN, .foreign = foreign}, head->span);
  if (foreign->result == C_VOID)
    *form = *in_tuple(reader, COPY_ARRAY(reader->scratch, Form, form, 1));
}
