// Alone in its file, so that a C program with a `main` of its own can link the runtime.
#include "runtime/layout.h"
#include "runtime/runtime.h"
#include <signal.h>

int main(int argc, char **argv) {
  corec_argument_count = argc;
  corec_arguments = argv;
  // A write that cannot succeed returns an error, which the library handles.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  corec_main();
  corec_exit(0);
}
