// Telling users what became of their functions: --explain and the NOALLOC pragma.
#ifndef PASSES_EXPLAIN_EXPLAIN_H
#define PASSES_EXPLAIN_EXPLAIN_H

#include "passes/pass.h"

// Notes the user's functions as written, before any pass has run. If no report needs them it
// leaves context->remarks null, and the other functions that take remarks do nothing.
void begin_remarks(PassContext *context);

// Notes that a copy of a function was made for a known value of this parameter.
void remark_specialised(Remarks *remarks, const Var *param);

// Notes that a call of the function was replaced by its body.
void remark_inlined(Remarks *remarks, const Var *function);

// Prints the report, fills in the journal, and places the code for a profile, as the options ask.
// The program has been prepared.
void print_explanation(PassContext *context);

// Reports an error for each NOALLOC function that can allocate. The program has been prepared.
void check_no_alloc(PassContext *context);

#endif
