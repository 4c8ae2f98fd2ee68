// Every way out flushes the output, then prints the message if any, then the statistics.
//
// The first and the last are registered with `atexit`. If the flush fails there, `exit` is called
// again, and glibc goes on with the remaining handlers and the new status.
#include "runtime/runtime.h"
#include <err.h>
#include <stdarg.h>
#include <stdlib.h>

enum { STATUS_FAILED = 1, STATUS_STOPPED = 2, STATUS_LARGEST = 255 };

int corec_argument_count;
char **corec_arguments;
void (*corec_flush_hook)(void);
void (*corec_failure_hook)(int64_t kind, const char *message);

void corec_flush_output(void) {
  void (*hook)(void) = corec_flush_hook;
  corec_flush_hook = NULL;
  corec_failure_hook = NULL; // The program is ending: no handler may resume it.
  if (hook)
    hook();
  (void)fflush(stdout);
}

void corec_exit(int64_t status) {
  corec_flush_output();
  exit(status < 0 || status > STATUS_LARGEST ? STATUS_LARGEST : (int)status);
}

ALIGNS_ITSELF void corec_fail_as(int64_t kind, const char *message) {
  if (corec_failure_hook)
    corec_failure_hook(kind, message);
  corec_flush_output();
  warnx("%s", message);
  if (corec_print_backtrace)
    corec_print_backtrace();
  exit(STATUS_FAILED);
}

ALIGNS_ITSELF void corec_fail(const char *message) {
  corec_fail_as(FAILURE_ERROR, message);
}

void corec_stop(const char *format, ...) {
  corec_flush_output();
  va_list arguments;
  va_start(arguments, format);
  verrx(STATUS_STOPPED, format, arguments);
}

void corec_out_of_memory(void) {
  corec_stop("out of memory: the system gives no more; free some, or raise `ulimit -v`");
}
