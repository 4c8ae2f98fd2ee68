// Every way out flushes the output, then prints the message if any, then the statistics.
#include "runtime/exit.h"
#include "runtime/layout.h"
#include "runtime/statistics.h"
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STATUS_FAILED = 1, STATUS_STOPPED = 2, STATUS_LARGEST = 255 };

int corec_argument_count;
char **corec_arguments;
void (*corec_flush_hook)(void);
void (*corec_failure_hook)(int64_t kind, const char *message);
void (*corec_backtrace_hook)(void);

static bool exiting;

void corec_flush_output(void) {
  void (*hook)(void) = corec_flush_hook;
  corec_flush_hook = NULL;
  corec_failure_hook = NULL; // The program is ending: no handler may resume it.
  if (hook)
    hook();
}

void corec_finish(void) {
  exiting = true;
  corec_flush_output();
  corec_report_statistics();
}

void corec_exit(int64_t status) {
  int code = status < 0 || status > STATUS_LARGEST ? STATUS_LARGEST : (int)status;
  corec_flush_output();
  corec_report_statistics();
  if (exiting) { // `exit` must not be called twice.
    fflush(NULL);
    _exit(code);
  }
  exit(code);
}

static void begin_message(void) {
  corec_flush_output();
  fflush(stdout);
  fprintf(stderr, "%s: ", program_invocation_short_name);
}

void corec_fail_as(int64_t kind, const char *message) {
  if (corec_failure_hook)
    corec_failure_hook(kind, message);
  begin_message();
  fprintf(stderr, "%s\n", message);
  if (corec_backtrace_hook)
    corec_backtrace_hook();
  corec_exit(STATUS_FAILED);
}

void corec_fail(const char *message) {
  corec_fail_as(FAILURE_ERROR, message);
}

void corec_fail_format(const char *format, ...) {
  char message[PATH_MAX + 256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  corec_fail(message);
}

void corec_stop(const char *format, ...) {
  begin_message();
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  corec_exit(STATUS_STOPPED);
}

void corec_out_of_memory(void) {
  corec_stop("out of memory: the system gives no more; free some, or raise `ulimit -v`");
}
