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

// Flushes the output, prints "PROGRAM: MESSAGE" and a newline on standard error, and exits with 1.
_Noreturn void corec_fail(const char *message);
_Noreturn void corec_fail_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Fails because the machine gives no more memory.
_Noreturn void corec_out_of_memory(void);

#endif
