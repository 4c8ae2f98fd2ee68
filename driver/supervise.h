// The surroundings that the compiler runs in: a very large stack, and a watch for signals.
#ifndef DRIVER_SUPERVISE_H
#define DRIVER_SUPERVISE_H

// Runs `work`, cleans up, and exits with its result. A crash is reported as an internal error.
_Noreturn void supervise(int (*work)(int argc, char **argv), int argc, char **argv);

#endif
