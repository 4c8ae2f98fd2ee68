// The start of a program that has its process to itself. A C program with a `main` of its own does
// not link this file, and keeps its own signals and buffering.
#include "runtime/runtime.h"
#include <fcntl.h>
#include <unistd.h>

// A signal that the parent had us ignore stays ignored.
static void take_signal(int number, unsigned flags) {
  struct sigaction action = {.sa_handler = corec_on_signal,
                             .sa_flags = (int)(flags | SA_RESTART | SA_ONSTACK)};
  struct sigaction inherited;
  if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
    sigaction(number, &action, NULL);
}

int main(int argc, char **argv) {
  static char output_buffer[1 << 16];
  corec_argument_count = argc;
  corec_arguments = argv;
  take_signal(SIGPIPE, 0);
  take_signal(SIGXFSZ, 0);
  take_signal(SIGINT, SA_RESETHAND | SA_NODEFER);
  // A stream is replaced for C as well, which keeps C's output in order with the program's.
  FILE **streams[] = {&stdin, &stdout, &stderr};
  for (int descriptor = 0, flags; descriptor <= STDERR_FILENO; descriptor++)
    if ((flags = fcntl(descriptor, F_GETFL)) >= 0 && flags & O_NONBLOCK)
      *streams[descriptor] = corec_waiting_stream(descriptor);
  (void)setvbuf(stdout, output_buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF,
                sizeof output_buffer);
  (void)setvbuf(stderr, NULL, _IONBF, 0);
  corec_main();
  corec_exit(0);
}
