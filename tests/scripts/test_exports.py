"""Exported functions when C calls them in ways that the runtime must survive or refuse."""

from support import CorecTest

LIBRARY = """
module Library where

foreign import ccall "callback" callback :: Int -> IO Int
foreign export ccall prime :: Int -> Int
foreign export ccall mixed :: Float -> Int -> Double -> Double
foreign export ccall relay :: Int -> IO Int

primes :: [Int]
primes = 2 : [n | n <- [3, 5 ..], all ((/= 0) . rem n) (takeWhile (\\p -> p * p <= n) primes)]

prime :: Int -> Int
prime n = primes !! n + 0 * length (reverse [1 .. 300000 + n])

mixed :: Float -> Int -> Double -> Double
mixed x n y = foldr (\\k rest -> fromIntegral k + rest) y [1 .. n] + if x == 0.25 then 1 else 0

relay :: Int -> IO Int
relay = callback
"""

CALLER = """
#include "library.h"
#include <pthread.h>
#include <stdio.h>

int64_t callback(int64_t n) { return prime(n); }
static void *elsewhere(void *unused) { prime(1); return unused; }

int main(int argc, char **argv) {
  for (int n = 3000; n > 0; n -= 1000)
    printf("%ld ", (long)prime(n));
  printf("%ld ", (long)relay(10));
  printf("%.1f", mixed(0.25f, 3000000, 0.5));
  pthread_t thread;
  if (argc > 1 && pthread_create(&thread, NULL, elsewhere, NULL) == 0)
    pthread_join(thread, NULL);
}
"""

OUTPUT = "27457 17393 7927 31 4500001500001.5"


class Exports(CorecTest):
    def test_values_outlive_a_call_and_misuse_is_refused(self):
        self.corec("-c", self.write("library.core", LIBRARY))
        runtime = self.corec("--print-runtime").stdout.rstrip("\n")
        self.write("main.c", CALLER)
        self.execute("cc", "-pthread", "main.c", "library.o", runtime, "-lgmp", "-lm")
        self.assertEqual(self.execute("./a.out").stdout, OUTPUT)
        result = self.execute("./a.out", "thread", status=2)
        self.assertEqual(result.stdout, OUTPUT)
        self.assertIn("second thread", result.stderr)
