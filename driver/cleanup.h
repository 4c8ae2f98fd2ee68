// Temporary files and child processes, none of which outlives corec even if it is interrupted.
//
// The process has one record of them, behind a lock, because the thread that waits for signals
// cleans up while the other is still at work.
#ifndef DRIVER_CLEANUP_H
#define DRIVER_CLEANUP_H

#include "support/diagnostics.h"
#include <spawn.h>

// Returns the path of `name` in a private folder, or null after reporting that none can be made.
const char *scratch_path(Arena *arena, const char *name, Diagnostics *diagnostics);

// As mkstemp. The file is removed at clean-up unless it has been renamed; there is one at a time.
int create_temporary_file(char *pattern);

// As posix_spawnp, with no signal blocked in the child. There is one child at a time.
int start_child(const posix_spawn_file_actions_t *actions, char *const *arguments,
                char *const *environment);

// Waits for the child to end, and returns its status as waitpid gives it.
int await_child(void);

// Removes every temporary file.
void clean_up(void);

// Stops the child, cleans up, and dies of the signal.
_Noreturn void end_by_signal(int number);

#endif
