// What worker/wrapper records for --explain.
#ifndef PASSES_EXPLAIN_REMARKS_H
#define PASSES_EXPLAIN_REMARKS_H

#include "passes/pass.h"

// Why an argument, a result or a field of one keeps its box. passes/explain/reasons.c words them.
typedef enum {
  REASON_NONE,

  // It may not be evaluated.
  REASON_UNUSED_ON_PATH,
  REASON_PASSED_LAZILY,
  REASON_AFTER_EFFECT,
  REASON_LAZY_FIELD,
  REASON_LAZY_RESULT,
  REASON_MAY_BE_THUNK, // Of a type that would not be unboxed in any case.

  // Its type has no fields to pass in its place.
  REASON_UNKNOWN_TYPE,
  REASON_FUNCTION,
  REASON_DICTIONARY,
  REASON_SEVERAL_CONSTRUCTORS,
  REASON_NO_FIELDS, // So it has no box on the heap either, and needs no words.
  REASON_TOO_WIDE,

  // An earlier round put it beside a tag, and that round's reason stands.
  REASON_AS_BEFORE,

  // Unboxing would not pay.
  REASON_BOX_NEEDED,
  REASON_ALREADY_BOXED,
  REASON_CALLERS_NEED_BOX,

  // Its function cannot be split.
  REASON_UNKNOWN_TAIL_CALL,
  REASON_NEVER_RETURNS,
  REASON_NOT_CALLED,
  REASON_SWITCHED_OFF,
} ReasonKind;

typedef struct {
  ReasonKind kind;
  Span where; // The code that is the cause, if any is.
} Reason;

// Returns the stretch of source that defines one of the user's functions; empty for any other.
Span extent_of_function(const Remarks *remarks, const Var *function);

// Starts a round of worker/wrapper, whose reasons replace those of earlier rounds.
void remark_new_round(Remarks *remarks);

// Names the function that the following remarks are about; null if they are to be ignored.
void remark_function(Remarks *remarks, const Var *function, const Lambda *lambda);

// Each notes what became of a parameter, or of a variable that stands for a field of one.
void remark_boxed(Remarks *remarks, const Var *param, Reason reason);
void remark_dropped(Remarks *remarks, const Var *param);
void remark_unboxed(Remarks *remarks, const Var *param);

// Notes that `field` stands for a field of `param` from now on.
void remark_field(Remarks *remarks, const Var *param, const Var *field,
                  const Constructor *constructor, size_t index);

// Notes what became of the result: whether a box was removed, and why one was kept.
void remark_result(Remarks *remarks, bool unboxed, Reason reason);

#endif
