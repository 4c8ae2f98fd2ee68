// Names and comments that make the printed IR readable. They change no instruction, and cost
// nothing when the output is an object file.
#ifndef CODEGEN_NOTE_H
#define CODEGEN_NOTE_H

#include "codegen/emitter.h"

// An instruction's comment is attached to it as empty metadata, whose kind is this and its index
// in IrModule.notes.
#define NOTE_PREFIX "corec.note."

#define FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

// Gives a value a name, if it has none yet, and returns it.
LLVMValueRef name_as(const Emitter *emitter, LLVMValueRef value, const char *format, ...) FORMAT(3);

// Puts a comment before the next instruction that is emitted.
void note(Emitter *emitter, const char *format, ...) FORMAT(2);

// Attaches the function's comments. It must come after its last instruction.
void attach_notes(Emitter *emitter);

// Puts a comment, which may have several lines, before a function or a global variable.
void note_global(IrModule *module, LLVMValueRef global, const char *format, ...) FORMAT(3);

// Says what a Code's function is, where it comes from and what it captures.
void note_code(IrModule *module, const Code *code, LLVMValueRef function);

// Returns the start of an expression as Core, for a comment.
const char *core_text(const IrModule *module, const Expr *expr);

#endif
