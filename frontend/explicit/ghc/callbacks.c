// For a "wrapper" import, GHC asks its runtime for a pointer to a C stub that no dump holds:
//
//   createAdjustor :: Int# -> StablePtr# (Int32 -> IO Double) -> Addr# -> Addr# -> State# -> ...
//
// The type says what the stub does, so we write it as an export, as the source frontend does:
//
//   stub = \n s -> case currentCallback s of { (# s, f #) ->
//                  case f (I32# n) s of { (# s, r #) -> case r of { D# x -> (# s, x #) }}}
#include "frontend/explicit/ghc/adapter.h"

#include "support/text.h"
#include <string.h>

typedef struct {
  const char *type, *box; // A Bool has no box, and () not even a value.
  CType c_type;
} Marshalled;

static const Marshalled MARSHALLED[] = {
    {"Int", "GHC.Types.I#", C_INT64},
    {"Word", "GHC.Types.W#", C_UINT64},
    {"Int8", "GHC.Int.I8#", C_INT8},
    {"Word8", "GHC.Word.W8#", C_UINT8},
    {"Int16", "GHC.Int.I16#", C_INT16},
    {"Word16", "GHC.Word.W16#", C_UINT16},
    {"Int32", "GHC.Int.I32#", C_INT32},
    {"Word32", "GHC.Word.W32#", C_UINT32},
    {"Int64", "GHC.Int.I64#", C_INT64},
    {"Word64", "GHC.Word.W64#", C_UINT64},
    {"Double", "GHC.Types.D#", C_DOUBLE},
    {"Float", "GHC.Types.F#", C_FLOAT},
    {"Ptr", "GHC.Ptr.Ptr", C_POINTER},
    {"FunPtr", "GHC.Ptr.FunPtr", C_POINTER},
    {"Char", "GHC.Types.C#", C_CHAR},
    {"StablePtr", "GHC.Stable.StablePtr", C_POINTER},
    {"Bool", NULL, C_INT32},
    {"()", NULL, C_VOID},
};

static bool is_named(const WrittenType *type, const char *name) {
  return type->kind == WRITTEN_NAMED && strcmp(unqualified(type->name.text), name) == 0;
}

static const Marshalled *marshalled(const WrittenType *type) {
  for (size_t i = 0; i < LENGTH(MARSHALLED); i++)
    if (is_named(type, MARSHALLED[i].type))
      return &MARSHALLED[i];
  return NULL;
}

// Appends the rest of the stub, given its result `r` and its state `s`.
static void append_return(Text *code, const Marshalled *result) {
  if (result->box)
    text_format(code, "case r of { %s x -> (# s, x #) }", result->box);
  else if (result->c_type == C_VOID)
    text_append(code, "case r of { _ -> s }");
  else
    text_append(code, "case dataToTag# r of x { _ -> (# s, x #) }");
}

// Writes the stub in our notation and fills in its signature, or tells that it cannot.
static bool write_stub(Reader *reader, const WrittenType *type, Text *code, Foreign *signature) {
  VECTOR(CType) params = {0};
  Text args = {.arena = reader->scratch};
  text_append(code, "$stub = \\");
  for (; type->kind == WRITTEN_FUNCTION; type = type->args.items[1]) {
    const Marshalled *param = marshalled(type->args.items[0]);
    if (!param || param->c_type == C_VOID)
      return false;
    text_format(code, "a%zu ", params.count);
    if (param->box)
      text_format(&args, " (%s a%zu)", param->box, params.count);
    else
      text_format(&args, " (GHC.Types.isTrue# (a%zu /=# 0#))", params.count);
    VECTOR_PUSH(reader->arena, &params, param->c_type);
  }
  bool is_action = is_named(type, "IO") && type->args.count == 1;
  const Marshalled *result = marshalled(is_action ? type->args.items[0] : type);
  if (!result)
    return false;
  text_format(code, "s -> case Corec.Callback.currentCallback s of { (# s, f #) -> case f%s %s -> ",
              text_string(&args), is_action ? "s of { (# s, r #)" : "of r { _");
  append_return(code, result);
  text_append(code, " }}\n");
  signature->params = params.items;
  signature->param_count = params.count;
  signature->result = result->c_type;
  return true;
}

// Reads the one equation that `code` holds as a file of its own, and asks for it.
static Var *define_stub(Reader *reader, const Text *code) {
  SourceFile *source =
      source_from_text(reader->arena, "<wrapper>", text_string(code), code->length);
  source->in_library = true;
  Reader *own = reader_for(
      reader, parse_core_file(reader->scratch, reader->arena, source, reader->diagnostics));
  Equation *equation = own->file->top_level.equations.items[0];
  declare_equation(own, equation);
  return resolve_value(own, equation->name)->atom.var;
}

// Returns the address of the stub, or null if C cannot call a function of this type.
static const Foreign *export_stub(Reader *reader, const WrittenType *callback) {
  Text code = {.arena = reader->scratch};
  Foreign signature = {.symbol =
                           intern_format(WRAPPER_PREFIX "%zu", reader->program->exports.count),
                       .has_effects = true};
  if (!write_stub(reader, callback, &code, &signature))
    return NULL;
  Var *stub = define_stub(reader, &code);
  stub->exported = true;
  VECTOR_PUSH(reader->arena, &reader->program->exports, (Export){stub, signature});
  Foreign address = {.symbol = signature.symbol, .result = C_POINTER, .kind = FOREIGN_ADDRESS};
  return COPY_ARRAY(reader->arena, Foreign, &address, 1);
}

// The stable pointer is found by its type, since not every GHC puts a calling convention first.
bool adapt_callback(Reader *reader, Form *call) {
  static const CType POINTERS[] = {C_POINTER, C_POINTER};
  const WrittenType *type = call->apply.function->c_call.type;
  size_t index = 0;
  for (; type->kind == WRITTEN_FUNCTION && !is_named(type->args.items[0], "StablePtr#"); index++)
    type = type->args.items[1];
  Forms args = call->apply.args;
  if (type->kind != WRITTEN_FUNCTION || type->args.items[0]->args.count != 1 ||
      index + 1 >= args.count)
    return false;
  const Foreign *address = export_stub(reader, type->args.items[0]->args.items[0]);
  if (!address)
    return false;
  Foreign *trampoline = NEW(reader->arena, Foreign);
  *trampoline = (Foreign){.symbol = intern("corec_new_callback"),
                          .params = POINTERS,
                          .param_count = LENGTH(POINTERS),
                          .result = C_POINTER,
                          .has_effects = true,
                          .unsafe = true};
  Form *operands[] = {
      build_resolved(reader, (Meaning){MEANS_FOREIGN, .foreign = address}, call->span),
      args.items[index], args.items[args.count - 1]};
  *call = *form_apply(
      reader->scratch,
      build_resolved(reader, (Meaning){MEANS_FOREIGN, .foreign = trampoline}, call->span), operands,
      LENGTH(operands));
  return true;
}
