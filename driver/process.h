// Running other programs, never through a shell.
#ifndef DRIVER_PROCESS_H
#define DRIVER_PROCESS_H

#include "passes/pass.h"

typedef struct {
  Arena *arena;
  StringVector arguments;              // The first is the program, which is looked for on the PATH.
  const char *setting;                 // A NAME=VALUE to put in its environment, or null.
  const char *input, *output, *errors; // Files for its standard streams; null shares corec's.
  const char *advice;                  // What to do if the program is not there, or null.
  bool verbose;                        // Prints the command first.
} Process;

// Appends an argument.
void process_add(Process *process, const char *argument);

// Appends several arguments.
void process_add_all(Process *process, StringVector arguments);

// Appends the words of a string, in which quotes keep spaces within a word.
void process_add_words(Process *process, const char *words);

// Starts the process, for await_child to wait on. Returns false after reporting an error.
bool process_start(Process *process, Diagnostics *diagnostics);

// Runs the process to its end, and stores its status as waitpid gives it, which is 0 for success.
// Returns false after reporting that it could not be started.
bool process_run(Process *process, int *status, Diagnostics *diagnostics);

// Runs the process, and tells whether it succeeded. If not, reports "FAILURE: 'cc' exited ...";
// further lines of `failure` follow that.
bool process_succeeds(Process *process, const char *failure, Diagnostics *diagnostics);

// Returns a phrase for a status, such as "exited with status 1".
const char *describe_status(Arena *arena, int status);

// Returns the strings as exec takes them, with a null after the last.
char **null_terminated(Arena *arena, StringVector strings);

#endif
