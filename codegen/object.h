// Objects: their layouts and Infos, the static ones, and the code that builds the others.
#ifndef CODEGEN_OBJECT_H
#define CODEGEN_OBJECT_H

#include "codegen/emitter.h"

typedef struct {
  size_t size, pointer_count; // As in Info.
  size_t *indices;            // The word of each value.
} ObjectLayout;

typedef struct {
  ObjectLayout layout; // Of its fields, without those of type State#.
  Word tag;
  bool shares_tag; // Other constructors of its type also have TAG_MANY.
  LLVMValueRef info;
} ConstructorLayout;

// An object to build, on the heap or in static data.
typedef struct {
  LLVMValueRef info;
  ObjectLayout layout;
  Word tag;
  const char *kind; // For profiles and comments.
} Blueprint;

// Places the values after a header, references last.
ObjectLayout lay_out(Arena *arena, IrValues values, size_t min_size);

// Returns how a constructor that has fields is laid out.
const ConstructorLayout *constructor_layout(IrModule *module, const Constructor *constructor);

// Returns the tag for the arity of a function, or for the number of a constructor.
Word saturating_tag(size_t number);

// Return an Info as a constant, and as a new global. `code` and `srt` may be null.
LLVMValueRef constant_info(IrModule *module, LLVMValueRef code, LLVMValueRef srt, Info numbers);
LLVMValueRef add_info(IrModule *module, const char *name, LLVMValueRef code, LLVMValueRef srt,
                      Info numbers);

// Return how to build a constructor that has fields, and a closure.
Blueprint constructor_blueprint(IrModule *module, const Constructor *constructor);
Blueprint closure_blueprint(IrModule *module, Code *code);

// Returns the address of a global, with a tag, as a word.
LLVMValueRef static_reference(IrModule *module, LLVMValueRef global, Word tag);

// Returns the value of an atom that is not a variable.
IrValue constant_atom(IrModule *module, Atom atom);

// Returns a static reference table as an object, for the collector to trace.
LLVMValueRef srt_reference(IrModule *module, Srt *srt);

// Adds a static object that holds nothing but its header, and returns its reference.
LLVMValueRef add_empty_object(IrModule *module, const char *name, Blueprint blueprint);

// Returns the one closure of a local function that captures nothing.
LLVMValueRef static_closure(IrModule *module, Code *code);

// Gives each top-level variable its static object.
void emit_statics(IrModule *module);

// Keeps a table's thunks alive for ever.
void pin(IrModule *module, Srt *srt);

// Takes room for an object from the heap, and returns its address. `place` may be empty. A
// profile may give the blueprint another Info.
LLVMValueRef reserve_object(Emitter *emitter, Blueprint *blueprint, Span place);

// Returns the reference to a reserved object.
LLVMValueRef object_reference(Emitter *emitter, Blueprint blueprint, LLVMValueRef address);

// Writes a reserved object.
void fill_object(Emitter *emitter, Blueprint blueprint, LLVMValueRef address, IrValues values);

// Reserves and fills an object, and returns its reference.
LLVMValueRef build_object(Emitter *emitter, Blueprint blueprint, IrValues values);

// Returns a constructor applied to its fields.
LLVMValueRef build_constructor(Emitter *emitter, const Constructor *constructor, IrValues fields);

// Returns Info.index for a value, whose tag need not be known.
LLVMValueRef load_info_index(Emitter *emitter, LLVMValueRef reference);

// Tells whether an address is outside the young generation.
LLVMValueRef is_old(Emitter *emitter, LLVMValueRef word);

// Stores a reference into an object that may be old. A `fresh` slot held no reference before.
void store_reference(Emitter *emitter, LLVMValueRef slot, LLVMValueRef reference, bool fresh);

#endif
