// Objects: their layouts and Infos, the static ones, and the code that builds the others.
#ifndef CODEGEN_OBJECT_H
#define CODEGEN_OBJECT_H

#include "codegen/function.h"

typedef struct {
  size_t size, pointer_count; // As in Info.
  size_t *indices;            // The word of each value.
} Layout;

typedef struct {
  Layout layout; // Of its fields, without those of type State#.
  Word tag;
  bool shares_tag; // Other constructors of its type also have TAG_MANY.
  LLVMValueRef info;
} ConstructorLayout;

// An object to build, on the heap or in static data.
typedef struct {
  LLVMValueRef info;
  Layout layout;
  Word tag;
  const char *kind; // For --profile-alloc.
} Blueprint;

// Places the values after a header, references last.
Layout lay_out(Arena *arena, Values values, size_t min_size);

// Returns how a constructor that has fields is laid out.
const ConstructorLayout *constructor_layout(Module *module, const Constructor *constructor);

// Returns the tag of a function.
Word function_tag(size_t arity);

// Adds an Info. `code` may be null.
LLVMValueRef add_info(Module *module, const char *name, LLVMValueRef code, Keep *keep,
                      Info numbers);

// Return how to build a constructor that has fields, and a closure.
Blueprint constructor_blueprint(Module *module, const Constructor *constructor);
Blueprint closure_blueprint(Module *module, Code *code);

// Returns the value of an atom that is not a variable.
Value constant_atom(Module *module, Atom atom);

// Returns a reference that keeps a set of top-level thunks alive.
LLVMValueRef keep_reference(Module *module, Keep *keep);

// Adds a static object that holds nothing but its header, and returns its reference.
LLVMValueRef add_empty_object(Module *module, const char *name, Blueprint blueprint);

// Returns the one closure of a local function that captures nothing.
LLVMValueRef static_closure(Module *module, Code *code);

// Gives each top-level variable its static object.
void emit_statics(Module *module);

// Keeps a set of top-level thunks alive for ever.
void pin(Module *module, Keep *keep);

// Takes room for an object from the heap, and returns its address. `place` may be empty.
LLVMValueRef reserve_object(Function *function, Blueprint blueprint, Span place);

// Returns the reference to a reserved object.
LLVMValueRef object_reference(Function *function, Blueprint blueprint, LLVMValueRef address);

// Writes a reserved object.
void fill_object(Function *function, Blueprint blueprint, LLVMValueRef address, Values values);

// Reserves and fills an object, and returns its reference.
LLVMValueRef build_object(Function *function, Blueprint blueprint, Values values);

// Returns a constructor applied to its fields.
LLVMValueRef build_constructor(Function *function, const Constructor *constructor, Values fields);

// Returns Info.index for a value, whose tag need not be known.
LLVMValueRef load_info_index(Function *function, LLVMValueRef reference);

// Returns the place to charge: the inner one, unless only the outer one is the user's own.
Span better_place(Span outer, Span inner);

// Charges an allocation of so many bytes to the current place, if the build is for profiling.
void profile_allocation(Function *function, const char *kind, LLVMValueRef bytes, Span place);

// Tells whether an address is outside the young generation.
LLVMValueRef is_old(Function *function, LLVMValueRef word);

// Stores a reference into an object that may be old. A `fresh` slot held no reference before.
void store_reference(Function *function, LLVMValueRef slot, LLVMValueRef reference, bool fresh);

#endif
