// The record that --explain is printed from. It is keyed by the binders that the frontend made, so
// it follows a function through all its workers and specialisations.
#ifndef PASSES_EXPLAIN_RECORD_H
#define PASSES_EXPLAIN_RECORD_H

#include "passes/explain/blame.h"
#include "passes/explain/remarks.h"
#include "support/map.h"

typedef struct FunctionRecord FunctionRecord;

// A parameter, a field of one, or a result.
typedef struct ValueRecord ValueRecord;
struct ValueRecord {
  const char *name;
  Span span;
  const Type *type;
  bool is_named; // The user gave it its name.
  bool is_field;
  bool unboxed, dropped, specialised;
  bool remains;  // Some copy of the function still has it in the end.
  Reason reason; // Why it kept its box, in the last round that saw it.
  unsigned round;
  const FunctionRecord *owner;
  VECTOR(ValueRecord *) fields;
};

// What there is of a function in the final program.
typedef struct {
  const Var *var;
  const Lambda *lambda;
  bool is_join;
} Instance;

struct FunctionRecord {
  Name name;
  Span span, extent; // Of its name, and of its whole definition.
  bool top_level, used, inlined;
  VECTOR(ValueRecord *) params;
  ValueRecord result;
  VECTOR(Instance) instances;
};

struct Remarks {
  Arena *arena;
  Blame blame;
  VECTOR(FunctionRecord *) functions; // In the order of the source, once finished.
  Map by_function, by_value;
  FunctionRecord *current;
  unsigned round;
};

// Returns `show` for an instance's method `$cshow`, and for a class's default `$dmshow`.
Name written_name(const Var *var);

// Finds what is left of each function in the final program.
void finish_record(Remarks *remarks, const Program *program);

// A reason in words.
typedef struct {
  const char *code; // For programs; it never changes.
  const char *cause;
  const char *advice; // Null if there is nothing to change.
  bool minor;         // It is in the nature of the value, and says nothing about the program.
} Wording;

// Words the reason why a value keeps its box.
Wording word_reason(Arena *arena, const ValueRecord *value);

#endif
