// measure REPORT PROGRAM [ARGS]: runs a program, and writes one line about it to the file REPORT:
//
//   WAIT_STATUS CPU_SECONDS WALL_SECONDS PEAK_BYTES
//
// Linux counts a parent's memory toward the peak of the child it starts. So `corec bench`, which
// has LLVM loaded, cannot measure a small program except through a small go-between.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_RUN_STATUS = 127, BYTES_PER_KILOBYTE = 1024 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int fail(const char *subject) {
  perror(subject);
  return CANNOT_RUN_STATUS;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: measure REPORT PROGRAM [ARGS]\n", stderr);
    return EXIT_FAILURE;
  }
  double start = now();
  pid_t parent = getpid(), child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent)
      execvp(argv[2], argv + 2);
    _exit(fail(argv[2]));
  }

  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0)
    return fail(argv[2]);
  double wall = now() - start;

  FILE *report = fopen(argv[1], "w");
  if (!report)
    return fail(argv[1]);
  fprintf(report, "%d %.6f %.6f %lld\n", status, seconds(usage.ru_utime) + seconds(usage.ru_stime),
          wall, (long long)usage.ru_maxrss * BYTES_PER_KILOBYTE);
  return fclose(report) == 0 ? EXIT_SUCCESS : fail(argv[1]);
}
