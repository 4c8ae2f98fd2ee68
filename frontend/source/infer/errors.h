// Type errors. They are noted as they are found, and reported once it is known which of them only
// follow from others.
#ifndef FRONTEND_SOURCE_INFER_ERRORS_H
#define FRONTEND_SOURCE_INFER_ERRORS_H

#include "frontend/source/infer/checker.h"

// Notes an error.
void type_error(Checker *checker, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Unifies what the place expects with what stands there, and notes an error if they differ.
bool expect_type(Checker *checker, Span span, Ty *expected, Ty *found);

// Notes that unifying those two has failed.
void mismatch_error(Checker *checker, Span span, Ty *expected, Ty *found, Mismatch mismatch);

// Notes that a number without a # stands where an unlifted value is expected.
void boxed_literal_error(Checker *checker, Span span, Ty *expected);

// Each notes why a wanted constraint stays unsolved.
void no_instance_error(Checker *checker, const Evidence *wanted);
void ambiguity_error(Checker *checker, const Evidence *wanted);
void coercion_error(Checker *checker, const Evidence *wanted, Mismatch mismatch);
void equality_error(Checker *checker, const Evidence *wanted, Mismatch mismatch);

// Drops the spurious ones among the errors from `first` on; tells whether any others are among
// them.
bool drop_spurious_errors(Checker *checker, size_t first);

// Reports the errors, and tells whether the program is still free of any.
bool report_type_errors(Checker *checker);

#endif
