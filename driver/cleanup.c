#include "driver/cleanup.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_OPEN_FOLDERS = 16, KILLED_STATUS_BASE = 128 };

static struct {
  pthread_mutex_t lock;
  char folder[PATH_MAX], file[PATH_MAX]; // Empty if there is none.
  pid_t child;                           // 0 if there is none.
} owned = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const char *temporary_root(void) {
  const char *root = getenv("TMPDIR");
  return root && *root ? root : "/tmp";
}

// Returns 0, or the number of the error.
static int make_scratch_folder(char *pattern) {
  pthread_mutex_lock(&owned.lock);
  int error = mkdtemp(pattern) && realpath(pattern, owned.folder) ? 0 : errno;
  if (error)
    owned.folder[0] = '\0';
  pthread_mutex_unlock(&owned.lock);
  return error;
}

const char *scratch_path(Arena *arena, const char *name, Diagnostics *diagnostics) {
  const char *root = temporary_root();
  int error =
      owned.folder[0] ? 0 : make_scratch_folder(arena_format(arena, "%s/corec-XXXXXX", root));
  if (error) {
    report_error(diagnostics, (Span){0}, "cannot make a temporary folder in '%s': %s; set TMPDIR",
                 root, strerror(error));
    return NULL;
  }
  return arena_format(arena, "%s/%s", owned.folder, name);
}

int create_temporary_file(char *pattern) {
  pthread_mutex_lock(&owned.lock);
  if (owned.file[0])
    unlink(owned.file);
  int file = mkostemp(pattern, O_CLOEXEC);
  int error = errno;
  snprintf(owned.file, sizeof owned.file, "%s", file < 0 ? "" : pattern);
  pthread_mutex_unlock(&owned.lock);
  errno = error;
  return file;
}

int start_child(const posix_spawn_file_actions_t *actions, char *const *arguments,
                char *const *environment) {
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pthread_mutex_lock(&owned.lock);
  pid_t child;
  int error = posix_spawnp(&child, arguments[0], actions, &attributes, arguments, environment);
  owned.child = error ? 0 : child;
  pthread_mutex_unlock(&owned.lock);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return status;
}

int await_child(void) {
  int status = wait_for(owned.child);
  pthread_mutex_lock(&owned.lock);
  owned.child = 0;
  pthread_mutex_unlock(&owned.lock);
  // Ctrl-C reaches the child too, and its death must not be reported as a failure.
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
    end_by_signal(SIGINT);
  return status;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static void remove_files(void) {
  if (owned.file[0])
    unlink(owned.file);
  if (owned.folder[0])
    nftw(owned.folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  owned.file[0] = owned.folder[0] = '\0';
}

void clean_up(void) {
  pthread_mutex_lock(&owned.lock);
  remove_files();
  pthread_mutex_unlock(&owned.lock);
}

// The lock is never released, which keeps the other thread from making anything new.
void end_by_signal(int number) {
  pthread_mutex_lock(&owned.lock);
  if (owned.child) {
    kill(owned.child, SIGTERM);
    wait_for(owned.child);
  }
  remove_files();

  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, number);
  pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
  raise(number);
  _exit(KILLED_STATUS_BASE + number);
}
