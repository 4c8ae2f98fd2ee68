// The process as the runtime's parts see it: its arguments, its standard streams, and how it ends.
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "runtime/layout.h"
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

// What runs seldom, and so is compiled for size.
#define COLD __attribute__((cold))

// What an inner loop needs in line, to keep its state in registers.
#define INLINE static inline __attribute__((always_inline))

// What generated code may call with the stack at any multiple of 8; see codegen/alignment.c.
#ifdef __x86_64__
#define ALIGNS_ITSELF __attribute__((force_align_arg_pointer))
#else
#define ALIGNS_ITSELF
#endif

// What is linked only into a program that needs it, and is null in others.
#define OPTIONAL __attribute__((weak, visibility("hidden")))

typedef void (*Function)(void); // Any function, to be cast back before it is called.

// The command line, program name first. It is empty when a C program calls exported functions.
extern int corec_argument_count;
extern char **corec_arguments;

// A new stream on a standard descriptor, which waits where the descriptor would not.
FILE *corec_waiting_stream(int descriptor);

// While the first is set, an interrupt only sets the second, and the writer must call the handler.
extern volatile sig_atomic_t corec_is_writing, corec_is_interrupted;
void corec_on_signal(int number);

// If set, writes out all buffered output. It runs at most once, before the program ends in any way,
// perhaps from the handler of a stack overflow. It may call corec_fail or corec_exit.
extern void (*corec_flush_hook)(void);

// Runs that hook, unless it has run, and flushes C's own output.
void corec_flush_output(void);

// Flushes the output, prints statistics if they were asked for, and ends the program.
_Noreturn void corec_exit(int64_t status);

// Set in a program that has handlers. If one is active, this passes it the failure and does not
// return. The kind is a FailureKind.
extern void (*corec_failure_hook)(int64_t kind, const char *message);

// Under -g, says where an uncaught failure arose, after its message.
OPTIONAL void corec_print_backtrace(void);

// Unless a handler takes the failure, these flush the output, print "PROGRAM: MESSAGE" and a
// newline on standard error, and exit with 1. Where no kind is given it is that of `error`.
_Noreturn void corec_fail_as(int64_t kind, const char *message);
_Noreturn void corec_fail(const char *message);

// The same with status 2 and no handler: the runtime cannot go on, whatever the program means.
_Noreturn void corec_stop(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void corec_out_of_memory(void);

#endif
