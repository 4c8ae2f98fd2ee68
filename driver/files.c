#include "driver/files.h"
#include "driver/cleanup.h"
#include "driver/paths.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Bytes text_bytes(const Text *text) {
  return (Bytes){text_string(text), text->length};
}

bool read_whole_file(Arena *arena, const char *path, Bytes *contents, Diagnostics *diagnostics) {
  Text text = {.arena = arena};
  char block[1 << 16];
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t count = -1;
  while (file >= 0 && (count = read(file, block, sizeof block)) > 0)
    text_append_bytes(&text, block, (size_t)count);
  if (count < 0)
    report_error(diagnostics, (Span){0}, "cannot read '%s': %s", path, strerror(errno));
  if (file >= 0)
    close(file);
  *contents = text_bytes(&text);
  return count == 0;
}

bool file_starts_with(const char *path, const char *prefix) {
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  while (*prefix && getc(file) == (unsigned char)*prefix)
    prefix++;
  fclose(file);
  return !*prefix;
}

bool write_all(int file, Bytes contents) {
  for (size_t done = 0; done < contents.length;) {
    ssize_t count = write(file, contents.bytes + done, contents.length - done);
    if (count >= 0)
      done += (size_t)count;
    else if (errno != EAGAIN || poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1) < 0)
      return false;
  }
  return true;
}

// Closes the file in any case.
static bool write_and_close(int file, Bytes contents) {
  if (file < 0)
    return false;
  bool written = write_all(file, contents);
  int error = errno;
  bool closed = close(file) == 0;
  if (!written)
    errno = error;
  return written && closed;
}

static mode_t permissions_for(FileKind kind) {
  mode_t mask = umask(0);
  umask(mask);
  return (kind == FILE_EXECUTABLE ? 0777 : 0666) & ~mask;
}

// Where output to a path really goes.
typedef struct {
  const char *path; // With no link at its end; the file need not exist.
  int descriptor;   // One that corec has open, as for /dev/stderr, or else -1.
} Destination;

static bool is_own_descriptor_folder(const char *folder) {
  char resolved[PATH_MAX], own[PATH_MAX];
  return realpath(folder, resolved) && realpath("/proc/self/fd", own) && strcmp(resolved, own) == 0;
}

// Links are followed one at a time, since one may dangle, and one in /proc/self/fd stands for an
// open file with its own position, which the name that it shows does not.
static Destination find_destination(Arena *arena, const char *path) {
  enum { MAX_LINKS = 40 };
  if (strcmp(path, "-") == 0)
    return (Destination){path, STDOUT_FILENO};
  char target[PATH_MAX];
  ssize_t length;
  for (int i = 0; i < MAX_LINKS && (length = readlink(path, target, sizeof target)) > 0; i++) {
    const char *folder = path_folder(arena, path);
    if (is_own_descriptor_folder(folder))
      return (Destination){path, (int)strtol(path_last_part(path), NULL, 10)};
    path = arena_format(arena, "%s%.*s", target[0] == '/' ? "" : folder, (int)length, target);
  }
  return (Destination){path, -1};
}

static bool is_ordinary(Destination destination) {
  struct stat status;
  return destination.descriptor < 0 &&
         (lstat(destination.path, &status) != 0 || S_ISREG(status.st_mode));
}

bool is_ordinary_output(Arena *arena, const char *path) {
  return is_ordinary(find_destination(arena, path));
}

static bool replace_file(Arena *arena, const char *path, Bytes contents, FileKind kind) {
  char *temporary = arena_format(arena, "%s.corec-XXXXXX", path_folder(arena, path));
  return write_and_close(create_temporary_file(temporary), contents) &&
         chmod(temporary, permissions_for(kind)) == 0 && rename(temporary, path) == 0;
}

static bool report_unwritten(const char *path, Diagnostics *diagnostics) {
  if (strcmp(path, "-") == 0)
    report_error(diagnostics, (Span){0}, "cannot write to standard output: %s", strerror(errno));
  else
    report_error(diagnostics, (Span){0}, "cannot write '%s': %s", path, strerror(errno));
  return false;
}

bool write_output(Arena *arena, const char *path, Bytes contents, FileKind kind,
                  Diagnostics *diagnostics) {
  Destination destination = find_destination(arena, path);
  bool written = destination.descriptor >= 0
                     ? fflush(stdout) == 0 && write_all(destination.descriptor, contents)
                 : is_ordinary(destination)
                     ? replace_file(arena, destination.path, contents, kind)
                     : write_and_close(open(path, O_WRONLY | O_CLOEXEC), contents);
  return written || report_unwritten(path, diagnostics);
}

bool write_marked_copy(Arena *arena, const char *path, const char *name, const char *contents,
                       Diagnostics *diagnostics) {
  Text text = {.arena = arena};
  text_append(&text, "#line 1 \"");
  for (const char *at = name; *at; at++)
    text_format(&text, "%s%c", strchr("\\\"", *at) ? "\\" : "", *at == '\n' ? ' ' : *at);
  text_format(&text, "\"\n%s\n", contents);
  return write_output(arena, path, text_bytes(&text), FILE_PLAIN, diagnostics);
}

bool finish_standard_streams(Diagnostics *diagnostics) {
  if (fflush(stdout) != 0 || ferror(stdout))
    return report_unwritten("-", diagnostics);
  return !ferror(stderr);
}

bool may_be_dump(const char *path) {
  struct stat status;
  if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
    return true;
  Arena arena = {0};
  Bytes contents;
  bool found = read_whole_file(&arena, path, &contents, &(Diagnostics){0}) &&
               strstr(contents.bytes, "= CorePrep =");
  arena_release(&arena);
  return found;
}

static int is_visible(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

void list_files(Arena *arena, const char *folder, const char *extension, StringVector *paths) {
  struct dirent **entries;
  int count = scandir(folder, &entries, is_visible, alphasort);
  for (int i = 0; i < count; i++) {
    const char *path = arena_format(arena, "%s/%s", folder, entries[i]->d_name);
    if (strcmp(path_extension(path), extension) == 0)
      VECTOR_PUSH(arena, paths, path);
    else
      list_files(arena, path, extension, paths);
    free(entries[i]);
  }
  if (count >= 0)
    free((void *)entries);
}

bool is_same_file(const char *left, const char *right) {
  struct stat first, second;
  return stat(left, &first) == 0 && stat(right, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
