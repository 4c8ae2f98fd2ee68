// Errors, warnings and notes, printed with the source line and an underline.
#ifndef SUPPORT_DIAGNOSTICS_H
#define SUPPORT_DIAGNOSTICS_H

#include "support/source.h"
#include <stdio.h>

typedef struct HeldMessages HeldMessages;

typedef struct {
  FILE *stream; // Null counts messages without printing them.
  bool colour;
  bool no_warnings, last_was_dropped; // A warning that is dropped takes its notes with it.
  unsigned error_count, warning_count;
  HeldMessages *held; // Null while messages are printed at once.
} Diagnostics;

// Returns diagnostics for standard error, coloured if it is a terminal and NO_COLOR is not set.
Diagnostics diagnostics_for_stderr(void);

// Each prints "FILE:LINE:COLUMN: error: MESSAGE" or the like, or "corec: error: MESSAGE" for a
// span with no file. Lines of the message after its first are printed below the underline.
void report_error(Diagnostics *diagnostics, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_warning(Diagnostics *diagnostics, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_note(Diagnostics *diagnostics, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Between these two, messages are counted but kept back. They are then printed file by file in the
// order of their places, each with its notes. Pairs of calls may nest; the outermost counts.
void hold_diagnostics(Diagnostics *diagnostics);
void release_diagnostics(Diagnostics *diagnostics);

// Names the stage or pass that is running, for internal_error to blame.
void set_current_stage(const char *name);

// Returns the name last given to set_current_stage.
const char *current_stage(void);

// Reports a fault of the compiler's own, names the current stage, and exits with status 70.
_Noreturn void internal_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
