// The work runs in a second thread, whose stack is deep enough for any pass to recurse over any
// program. The first thread waits for an interrupt, and so can clean up outside a signal handler.
#include "driver/supervise.h"
#include "driver/cleanup.h"
#include "support/heap.h"
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static const size_t LARGEST_STACK = (size_t)8 << 30;
enum { SMALLEST_STACK = 1 << 20, GUARD_SIZE = 1 << 18, CRASH_STACK_SIZE = 1 << 16 };
enum { INTERNAL_ERROR_STATUS = 70 };

typedef struct {
  int (*work)(int argc, char **argv);
  int argc;
  char **argv;
} Job;

static void say(const char *text) {
  if (write(STDERR_FILENO, text, strlen(text)) < 0)
    _exit(INTERNAL_ERROR_STATUS);
}

static const char *describe_crash(int number) {
  switch (number) {
  case SIGABRT:
    return "aborted";
  case SIGFPE:
    return "arithmetic fault";
  case SIGILL:
    return "illegal instruction";
  default:
    return "invalid memory access";
  }
}

static void report_crash(int number) {
  say("corec: internal error in ");
  say(current_stage());
  say(": ");
  say(describe_crash(number));
  say("\nThis is a fault in corec, not in your program.\n");
  _exit(INTERNAL_ERROR_STATUS);
}

// The handler has a stack of its own, in case the crash is an overflow. A sanitizer that has
// already taken a signal keeps it, since its report says more.
static void catch_crashes(void) {
  static char crash_stack[CRASH_STACK_SIZE];
  sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack}, NULL);
  static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
  struct sigaction handler = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK}, old;
  for (size_t i = 0; i < LENGTH(CRASHES); i++)
    if (sigaction(CRASHES[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(CRASHES[i], &handler, NULL);
}

// _exit spares the time that LLVM's destructors take.
static void *run_job(void *pointer) {
  const Job *job = pointer;
  catch_crashes();
  ask_for_huge_pages();
  int status = job->work(job->argc, job->argv);
  clean_up();
  fflush(NULL);
  _exit(status);
}

// Only the pages that are touched take memory. Where address space is capped, the heap needs most.
static void give_large_stack(pthread_attr_t *attributes) {
  size_t size = LARGEST_STACK;
  struct rlimit limit;
  while (getrlimit(RLIMIT_AS, &limit) == 0 && size > limit.rlim_cur / 4)
    size /= 2;
  for (; size >= SMALLEST_STACK; size /= 2) {
    void *stack = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack != MAP_FAILED) {
      mprotect(stack, GUARD_SIZE, PROT_NONE);
      pthread_attr_setstack(attributes, stack, size);
      return;
    }
  }
}

// A signal that corec was told to ignore, as under nohup, stays ignored.
static sigset_t interrupts(void) {
  static const int INTERRUPTS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigset_t set;
  sigemptyset(&set);
  struct sigaction old;
  for (size_t i = 0; i < LENGTH(INTERRUPTS); i++)
    if (sigaction(INTERRUPTS[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaddset(&set, INTERRUPTS[i]);
  return set;
}

void supervise(int (*work)(int argc, char **argv), int argc, char **argv) {
  set_current_stage("the driver");
  atexit(clean_up);
  signal(SIGCHLD, SIG_DFL); // If it were ignored, no child's status could be read.
  tune_malloc();

  sigset_t awaited = interrupts(), blocked = awaited;
  sigaddset(&blocked, SIGXFSZ); // A write past the limit on file size then fails like any other.
  pthread_sigmask(SIG_BLOCK, &blocked, NULL);

  Job job = {work, argc, argv};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  give_large_stack(&attributes);
  pthread_t worker;
  int error = pthread_create(&worker, &attributes, run_job, &job);
  if (error) {
    fprintf(stderr, "corec: error: cannot start a thread: %s\n", strerror(error));
    exit(EXIT_FAILURE);
  }

  int number;
  while (sigwait(&awaited, &number) != 0)
    continue;
  end_by_signal(number);
}
