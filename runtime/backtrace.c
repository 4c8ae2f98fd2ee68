// With -g, a failure that nothing catches says where it arose. The C compiler's unwinder finds the
// return addresses, and `addr2line` turns them into functions and lines, inlined ones included.
#include "runtime/heap.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 200, MOST_LINES = 12, SHALLOW_BYTES = 1 << 20 };

static const char *library_folder;

// Returns addr2line's answer for the frames, taken as addresses in the same file as this function.
// For those of other files it finds no line.
static FILE *look_up_frames(void) {
  Dl_info own;
  struct link_map *file = NULL;
  if (!dladdr1(&library_folder, &own, (void **)&file, RTLD_DL_LINKMAP))
    file = NULL; // Linked statically.
  char command[64 + 20 * MOST_FRAMES], executable[32];
  snprintf(executable, sizeof executable, "/proc/%d/exe", (int)getpid());
  setenv("COREC_FAILED_FILE", file && *file->l_name ? file->l_name : executable, 1);
  char *end = stpcpy(command, "addr2line 2>/dev/null -fi -e \"$COREC_FAILED_FILE\" 0");
  void *frames[MOST_FRAMES];
  for (int i = 0, count = backtrace(frames, MOST_FRAMES); i < count; i++)
    end += sprintf(end, " %zx", (size_t)frames[i] - 1 - (file ? file->l_addr : 0));
  return popen(command, "r"); // NOLINT(cert-env33-c): the command holds only numbers.
}

// The runtime's own frames have lines too, when it is built for debugging, and are left out.
void corec_print_backtrace(void) {
  FILE *answer = look_up_frames();
  if (!answer)
    return;
  char function[512], place[4096], last[sizeof place] = "";
  for (int lines = 0;
       lines < MOST_LINES && fscanf(answer, " %511[^\n] %4095[^\n]", function, place) == 2;) {
    char *line = strrchr(place, ':');
    if (!line || line[1] < '1' || line[1] > '9' || strstr(place, library_folder) ||
        strstr(place, "<generated>") || strstr(place, ".c:") || strstr(place, ".h:") ||
        strncmp(function, "corec_", strlen("corec_")) == 0)
      continue;
    line[strcspn(line, " ")] = '\0';
    if (strcmp(place, last) != 0)
      fprintf(stderr, "  %s %s, at %s\n", lines++ ? "called from" : "in", function, place);
    memcpy(last, place, sizeof last);
  }
  pclose(answer);
}

// Frames whose files are in this folder are left out.
void corec_enable_backtrace(const char *library) {
  library_folder = library;
}

// Tells whether a tail call can afford to leave a frame behind, for a backtrace to show.
int64_t corec_stack_is_shallow(void) {
  return (Word)corec_roots - (Word)__builtin_frame_address(0) < SHALLOW_BYTES;
}
