"""The runtime as a guest in a C program that has a locale and signal handlers of its own."""

import signal

from support import CorecTest

LIBRARY = """
module Guest where

foreign export ccall roundTrip :: Double -> Double
foreign export ccall depth :: Int -> Int

roundTrip :: Double -> Double
roundTrip x = read (show x)

depth :: Int -> Int
depth n = foldr (-) 0 [1 .. n] + length (show (3 ^ 300 :: Integer))
"""

HOST = """
#include <locale.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

double roundTrip(double);
int64_t depth(int64_t);
static char *page;

static void recover(int number, siginfo_t *fault, void *context) {
  mprotect(page, 1, PROT_READ | PROT_WRITE);
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "locale")) {
    setlocale(LC_NUMERIC, "comma");
    printf("%g", roundTrip(3.75));
    return 0;
  }
  page = mmap(0, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!strcmp(argv[1], "recover"))
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = recover, .sa_flags = SA_SIGINFO}, 0);
  printf("%ld", (long)depth(10));
  if (!strcmp(argv[1], "send"))
    raise(SIGSEGV);
  *(volatile char *)page = 1;
  return depth(10000000) > 0;
}
"""

LOCALE = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'


def character_map() -> str:
    lines = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    return f"CHARMAP\n{lines}END CHARMAP\n"


class Hosts(CorecTest):
    def setUp(self):
        super().setUp()
        self.corec("-shared", self.write("guest.core", LIBRARY), "-o", "libguest.so")
        self.execute("cc", self.write("host.c", HOST), "./libguest.so", "-o", "host")

    def test_numbers_have_a_decimal_point_in_any_locale(self):
        # It warns of the categories that are left out, and its status says so.
        self.execute("localedef", "-c", "-i", self.write("numbers", LOCALE),
                     "-f", self.write("ascii", character_map()), "./comma", status=None)
        result = self.execute("./host", "locale", env={"LOCPATH": ".", "COREC_STATS": "json"})
        self.assertEqual(result.stdout, "3,75")
        self.assertIn('"gc_seconds": 0.', result.stderr)

    def test_a_fault_goes_to_the_host_and_an_overflow_to_the_runtime(self):
        result = self.execute("./host", "recover", env={"COREC_MAX_STACK": "1M"}, status=2)
        self.assertEqual(result.stdout, "139")
        self.assertIn("stack overflow", result.stderr)
        for way in "crash", "send":
            self.execute("./host", way, status=-signal.SIGSEGV)
