#include "codegen/note.h"
#include "core/print.h"
#include <string.h>

static bool has_comments(const IrModule *module) {
  return module->options->format == CODEGEN_LLVM;
}

LLVMValueRef name_as(const Emitter *emitter, LLVMValueRef value, const char *format, ...) {
  if (emitter->module->options->format == CODEGEN_OBJECT)
    return value;
  Text text = {.arena = emitter->arena};
  TEXT_FORMAT_ARGUMENTS(&text, format);
  return named(value, text_string(&text));
}

void note(Emitter *emitter, const char *format, ...) {
  IrModule *module = emitter->module;
  if (!has_comments(module))
    return;
  Text text = {.arena = emitter->arena};
  TEXT_FORMAT_ARGUMENTS(&text, format);
  LLVMBasicBlockRef block = LLVMGetInsertBlock(emitter->builder);
  VECTOR_PUSH(emitter->arena, &emitter->notes,
              (PendingNote){block, LLVMGetLastInstruction(block), module->notes.count});
  VECTOR_PUSH(emitter->arena, &module->notes, text_string(&text));
}

void attach_notes(Emitter *emitter) {
  LLVMContextRef context = emitter->module->context;
  FOR_EACH (PendingNote, pending, emitter->notes) {
    LLVMValueRef next = pending->previous ? LLVMGetNextInstruction(pending->previous)
                                          : LLVMGetFirstInstruction(pending->block);
    const char *kind = arena_format(emitter->arena, NOTE_PREFIX "%zu", pending->index);
    LLVMSetMetadata(next, LLVMGetMDKindIDInContext(context, kind, strlen(kind)),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
  }
}

void note_global(IrModule *module, LLVMValueRef global, const char *format, ...) {
  if (!has_comments(module))
    return;
  Text text = {.arena = module->arena};
  TEXT_FORMAT_ARGUMENTS(&text, format);
  map_put(module->arena, &module->global_notes, global, text_string(&text));
}

void note_code(IrModule *module, const Code *code, LLVMValueRef function) {
  if (!has_comments(module))
    return;
  Text text = {.arena = module->arena};
  text_format(&text, "%s :: ", code->symbol);
  print_type(&text, code->lambda ? lambda_type(module->arena, code->lambda) : code->var->type);
  text_append(&text, !code->lambda            ? "\nA thunk"
                     : code->convention->leaf ? "\nA leaf, which needs no heap"
                                              : "\nA function");
  if (code->var->span.file)
    text_format(&text, ", from %s", span_describe(module->arena, code->var->span));
  for (size_t i = 0; i < code->captured.count; i++)
    text_format(&text, "%s%s", i ? ", " : ". Its closure holds ", code->captured.vars[i]->name);
  note_global(module, function, "%s.", text_string(&text));
}

const char *core_text(const IrModule *module, const Expr *expr) {
  enum { LONGEST = 72 };
  if (!has_comments(module))
    return "";
  Arena scratch = {0};
  Text text = {.arena = &scratch};
  print_expr(&text, expr);
  size_t length = text.length > LONGEST ? LONGEST : text.length;
  while (length < text.length && is_utf8_continuation(text.bytes[length]))
    length--;
  const char *start = arena_format(module->arena, "%.*s%s", (int)length, text_string(&text),
                                   length < text.length ? " ..." : "");
  arena_release(&scratch);
  return start;
}
