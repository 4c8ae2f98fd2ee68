// Signals and the standard streams of a program that has its process to itself.
#ifndef RUNTIME_PROCESS_H
#define RUNTIME_PROCESS_H

#include <signal.h>
#include <stdio.h>

// For `main`. A C program that calls exported functions keeps its own signals and buffering.
void corec_prepare_process(void);

// A new stream on a standard descriptor, which waits where the descriptor would not.
FILE *corec_waiting_stream(int descriptor);

// While this is set, an interrupt waits for corec_finish_writing, which clears it.
extern volatile sig_atomic_t corec_is_writing;
void corec_finish_writing(void);

#endif
