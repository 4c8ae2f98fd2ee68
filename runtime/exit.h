// The ways to end that only the runtime itself uses. runtime/runtime.h has the others.
#ifndef RUNTIME_EXIT_H
#define RUNTIME_EXIT_H

#include "runtime/runtime.h"

// Like corec_fail_format, but with status 2: the runtime cannot go on, whatever the program means.
_Noreturn void corec_stop(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Runs corec_flush_hook, unless it has run.
void corec_flush_output(void);

// Flushes the output and prints the statistics, once. For `atexit`.
void corec_finish(void);

#endif
