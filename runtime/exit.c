// Every way out flushes the output, then prints the message if any, then the statistics.
#include "runtime/exit.h"
#include "runtime/statistics.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STATUS_FAILED = 1, STATUS_STOPPED = 2, STATUS_LARGEST = 255 };

int corec_argument_count;
char **corec_arguments;
void (*corec_flush_hook)(void);

static bool exiting;

static void flush_output(void) {
  void (*hook)(void) = corec_flush_hook;
  corec_flush_hook = NULL;
  if (hook)
    hook();
}

void corec_finish(void) {
  exiting = true;
  flush_output();
  corec_report_statistics();
}

void corec_exit(int64_t status) {
  int code = status < 0 || status > STATUS_LARGEST ? STATUS_LARGEST : (int)status;
  flush_output();
  corec_report_statistics();
  if (exiting) { // `exit` must not be called twice.
    fflush(NULL);
    _exit(code);
  }
  exit(code);
}

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list arguments) {
  flush_output();
  fflush(stdout);
  fprintf(stderr, "%s: ", program_invocation_short_name);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void corec_fail_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain(format, arguments);
  va_end(arguments);
  corec_exit(STATUS_FAILED);
}

void corec_stop(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain(format, arguments);
  va_end(arguments);
  corec_exit(STATUS_STOPPED);
}

void corec_fail(const char *message) {
  corec_fail_format("%s", message);
}

void corec_out_of_memory(void) {
  corec_stop("out of memory: the system gives no more; free some, or raise `ulimit -v`");
}
