// What the parts of the adapter for GHC's dumps share.
#ifndef FRONTEND_EXPLICIT_GHC_ADAPTER_H
#define FRONTEND_EXPLICIT_GHC_ADAPTER_H

#include "frontend/explicit/ghc/ghc.h"

// The library's name that a form calls or stands for.
typedef struct {
  Reader *reader;
  Form *form; // The whole of it, to be rewritten.
  Span span;
  Name module, name;
  Forms args;
  WrittenTypes types;
} LibraryCall;

// build.c

// Each makes a form, or a part of one. A fresh name is one that nothing else in the program has.
Spelling fresh_name(Reader *reader, Span span);
Form *build_name(Reader *reader, const char *name, Span span);
Form *build_resolved(Reader *reader, Meaning meaning, Span span);
Form *build_string(Reader *reader, const char *text, Span span);
Form *build_call(Reader *reader, Form *function, Form *arg);
Form *build_lambda(Reader *reader, Spelling param, Form *body);
Form *build_retyped(Reader *reader, Form *form, const Type *from, const Type *to);
Form *build_let(Reader *reader, Spelling name, Form *value, Form *body);
Form *build_case(Reader *reader, Form *scrutinee, Spelling binder, const Branch *branches,
                 size_t count);
WrittenBinders build_binders(Reader *reader, size_t count, Span span);

// case scrutinee of binder { _ -> body }
Form *build_eval(Reader *reader, Form *scrutinee, Spelling binder, Form *body);

// The value of a coercion or a call stack.
Form *build_evidence(Reader *reader, const Type *type, Span span);

// What stands for a form after an error in it has been reported.
Form *build_error(Reader *reader, Span span);

// Replaces the call by a form that has taken its first `used` arguments. Returns true.
bool replace_call(const LibraryCall *call, size_t used, Form *replacement);

// types.c

// The types of coercions, of the dictionaries of `a ~ b`, and of call stacks.
const Type *coercion_type(void);
const Type *equality_type(void);
const Type *call_stack_type(void);

// Each of these rewrites what is its own, and tells whether the call or the pattern was.
bool adapt_primop(const LibraryCall *call);   // primops.c
bool adapt_evidence(const LibraryCall *call); // evidence.c
bool adapt_sum(const LibraryCall *call);      // sums.c
bool adapt_sum_pattern(Reader *reader, Branch *branch, const Type *subject);

// Returns the Int# or Word# that holds a type such as Int64#, or null.
const Type *find_sized_type(Name name); // primops.c

// Returns the data type that stands for an unboxed sum of these types.
DataType *data_for_sum(Reader *reader, WrittenTypes alternatives); // sums.c

// Finds the sums that some equations build, and the synonyms that they go by.
void survey_equations_for_sums(Reader *reader, const Equations *group); // sums.c

// Leaves out of a call the evidence that our constructor, or our library's function, does not take.
void match_evidence(Reader *reader, Form *call); // evidence.c

// Each rewrites a form of its kind.
void adapt_cast(Reader *reader, Form *form, const Type *expected); // casts.c
void adapt_c_call(Reader *reader, Form *form);                     // foreign.c

// Rewrites the call that a "wrapper" import makes, and tells whether it could.
bool adapt_callback(Reader *reader, Form *call); // callbacks.c

// Gives a call's string arguments the bytes that GHC meant.
void mend_strings(Reader *reader, Form *call); // strings.c

// Rewrites the list comprehensions in a top-level binding so that they can fuse.
void recover_comprehensions(Reader *reader, Binding *binding); // comprehensions.c

#endif
