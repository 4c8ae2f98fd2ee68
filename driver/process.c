#include "driver/process.h"
#include "driver/cleanup.h"
#include "support/text.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void process_add(Process *process, const char *argument) {
  VECTOR_PUSH(process->arena, &process->arguments, argument);
}

void process_add_all(Process *process, StringVector arguments) {
  for (size_t i = 0; i < arguments.count; i++)
    process_add(process, arguments.items[i]);
}

// Appends the word that starts at `next`, and returns where it ends.
static const char *add_word(Process *process, const char *next) {
  Text word = {.arena = process->arena};
  for (char quote = 0; *next && (quote || !isspace((unsigned char)*next)); next++) {
    if (*next == quote)
      quote = 0;
    else if (!quote && (*next == '"' || *next == '\''))
      quote = *next;
    else
      text_append_bytes(&word, next, 1);
  }
  process_add(process, text_string(&word));
  return next;
}

void process_add_words(Process *process, const char *words) {
  while (*words)
    words = isspace((unsigned char)*words) ? words + 1 : add_word(process, words);
}

char **null_terminated(Arena *arena, StringVector strings) {
  char **array = NEW_ARRAY(arena, char *, strings.count + 1);
  for (size_t i = 0; i < strings.count; i++)
    array[i] = (char *)strings.items[i];
  return array;
}

static char **environment_for(const Process *process) {
  if (!process->setting)
    return environ;
  size_t name_length = strcspn(process->setting, "=") + 1;
  StringVector settings = {0};
  VECTOR_PUSH(process->arena, &settings, process->setting);
  for (char **setting = environ; *setting; setting++)
    if (strncmp(*setting, process->setting, name_length) != 0)
      VECTOR_PUSH(process->arena, &settings, *setting);
  return null_terminated(process->arena, settings);
}

static void redirect(posix_spawn_file_actions_t *actions, int stream, const char *path) {
  int flags = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
  if (path)
    posix_spawn_file_actions_addopen(actions, stream, path, flags, 0600);
}

static void print_command(StringVector arguments) {
  for (size_t i = 0; i < arguments.count; i++) {
    const char *quote = strchr(arguments.items[i], ' ') ? "'" : "";
    fprintf(stderr, "%s%s%s%c", quote, arguments.items[i], quote,
            i + 1 < arguments.count ? ' ' : '\n');
  }
}

bool process_start(Process *process, Diagnostics *diagnostics) {
  if (process->verbose)
    print_command(process->arguments);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(&actions, STDIN_FILENO, process->input);
  redirect(&actions, STDOUT_FILENO, process->output);
  redirect(&actions, STDERR_FILENO, process->errors);
  char **arguments = null_terminated(process->arena, process->arguments);
  int error = start_child(&actions, arguments, environment_for(process));
  posix_spawn_file_actions_destroy(&actions);

  if (error == ENOENT && process->advice)
    report_error(diagnostics, (Span){0}, "cannot find '%s'; %s", arguments[0], process->advice);
  else if (error)
    report_error(diagnostics, (Span){0}, "cannot run '%s': %s", arguments[0], strerror(error));
  return !error;
}

bool process_run(Process *process, int *status, Diagnostics *diagnostics) {
  if (!process_start(process, diagnostics))
    return false;
  *status = await_child();
  return true;
}

bool process_succeeds(Process *process, const char *failure, Diagnostics *diagnostics) {
  int status;
  if (!process_run(process, &status, diagnostics))
    return false;
  int length = (int)strcspn(failure, "\n");
  if (status != 0)
    report_error(diagnostics, (Span){0}, "%.*s: '%s' %s%s", length, failure,
                 process->arguments.items[0], describe_status(process->arena, status),
                 failure + length);
  return status == 0;
}

const char *describe_status(Arena *arena, int status) {
  if (WIFSIGNALED(status))
    return arena_format(arena, "was killed by a signal (%s)", strsignal(WTERMSIG(status)));
  return arena_format(arena, "exited with status %d", WEXITSTATUS(status));
}
