// Alone in its file, so that a C program with a `main` of its own can link the runtime.
#include "runtime/runtime.h"

int main(int argc, char **argv) {
  corec_argument_count = argc;
  corec_arguments = argv;
  corec_prepare_process();
  corec_main();
  corec_exit(0);
}
