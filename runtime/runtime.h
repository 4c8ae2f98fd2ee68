// What the runtime offers to the C functions that the library calls: arguments, exit and failure.
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include <stdint.h>

// The command line, program name first. It is empty when a C program calls exported functions.
extern int corec_argument_count;
extern char **corec_arguments;

// If set, writes out all buffered output. It runs at most once, before the program ends in any way,
// perhaps from the handler of a stack overflow. It may call corec_fail or corec_exit.
extern void (*corec_flush_hook)(void);

// Flushes the output, prints statistics if they were asked for, and ends the program.
_Noreturn void corec_exit(int64_t status);

// Set in a program that has handlers. If one is active, this passes it the failure and does not
// return. The kind is a FailureKind.
extern void (*corec_failure_hook)(int64_t kind, const char *message);

// If set, says where an uncaught failure arose, after its message.
extern void (*corec_backtrace_hook)(void);

// Unless a handler takes the failure, these flush the output, print "PROGRAM: MESSAGE" and a
// newline on standard error, and exit with 1. Where no kind is given it is that of `error`.
_Noreturn void corec_fail_as(int64_t kind, const char *message);
_Noreturn void corec_fail(const char *message);
_Noreturn void corec_fail_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Calls finalise(data) once, in the collection that finds a byte array dead. `bytes` is the address
// of its contents. The function must not call the program.
void corec_when_dead(void *bytes, void (*finalise)(void *), void *data);

// Makes the program collect garbage when it next allocates a byte array, if not sooner.
void corec_request_collection(int64_t major);

// Fails because the machine gives no more memory.
_Noreturn void corec_out_of_memory(void);

#endif
