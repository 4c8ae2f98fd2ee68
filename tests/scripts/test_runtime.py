"""What compiled programs do at their limits, and the statistics that they print."""

import json
import os
import resource
import subprocess

from support import CorecTest

PROGRAM = """
import Data.Bits (bit)
import System.Environment

{-# NOINLINE hide #-}
hide :: a -> a
hide x = x

depth :: Int -> Int
depth n = if n == 0 then 0 else 1 + hide (depth (n - 1)) `rem` 1000000007

leaf :: Int -> Int
leaf n = if n == 0 then 0 else leaf (n + 1) `quot` 3 + n

hoard :: Int -> Int
hoard n = let xs = hide [1 .. n] in length xs + sum xs

-- The optimiser shares the inner generator of the second, but cannot share that of the first.
spell, respell :: Int -> [String]
spell 0 = [""]
spell n = [c : rest | c <- ['a' .. 'z'], rest <- spell (min (n - 1) (fromEnum c))]
respell 0 = [""]
respell n = [c : rest | c <- ['a' .. 'z'], rest <- respell (n - 1)]

main :: IO ()
main = do
  [what, size] <- getArgs
  let n = read size
  putStr "started "
  case what of
    "depth" -> print (depth n)
    "leaf" -> print (leaf n)
    "hoard" -> print (hoard n)
    "stream" -> print (length (hide [1 .. n]))
    "spell" -> print (length (hide (concat (spell n))))
    "respell" -> print (length (hide (concat (respell n))))
    "lines" -> mapM_ print [1 .. n]
    "square" -> let x = bit (2 ^ n - 1) - 1 :: Integer in print (x * x > 0)
    "self" -> let x = hide x + n in print x
    "ring" -> let { a = hide b; b = hide c; c = hide a } in print (a + n)
    _ -> error (show (length (hide [1 .. n])))
"""

# Makes a program read the system's files from under ./fake.
FAKE_FILES = """
#include <fcntl.h>
#include <stdio.h>
FILE *fopen(const char *path, const char *mode) {
  char fake[4096];
  snprintf(fake, sizeof fake, "fake%s", path);
  return fdopen(open(fake, O_RDONLY), mode);
}
"""


def cap_address_space(megabytes=1024):
    resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


class Runtime(CorecTest):
    executable = b""

    def setUp(self):
        super().setUp()
        if not Runtime.executable:
            self.corec(self.write("limits.core", PROGRAM), "-o", "limits")
            Runtime.executable = (self.folder / "limits").read_bytes()
        self.write("limits", Runtime.executable).chmod(0o755)

    def limits(self, what, size, **options):
        return self.execute("./limits", what, str(size), **options)

    def assert_stops(self, result, *words):
        self.assertEqual(result.stdout, "started ")
        for word in words:
            self.assertIn(word, result.stderr)

    def test_deep_recursion_needs_no_flag(self):
        self.assertEqual(self.limits("depth", 10**7).stdout, "started 10000000\n")

    def test_stack_limit(self):
        for what in "depth", "leaf":
            result = self.limits(what, 10**9, env={"COREC_MAX_STACK": "1M"}, status=2)
            self.assert_stops(result, "stack overflow", "limit is 1M", "COREC_MAX_STACK=2M")

    def test_heap_limit(self):
        result = self.limits("hoard", 10**7, env={"COREC_MAX_HEAP": "32m"}, status=2)
        self.assert_stops(result, "heap exhausted", "limit is 32M", "COREC_MAX_HEAP=64M")
        self.assertIn("--profile-heap", result.stderr)

    def test_heap_limit_counts_only_what_is_alive(self):
        result = self.limits("stream", 10**7, env={"COREC_MAX_HEAP": "4M"})
        self.assertEqual(result.stdout, "started 10000000\n")

    def test_long_lived_thunks_do_not_drag_a_stream_into_the_old_space(self):
        result = self.limits("spell", 5, env={"COREC_STATS": "json"})
        self.assertEqual(result.stdout, f"started {5 * 26**5}\n")
        statistics = json.loads(result.stderr)
        self.assertLess(statistics["copied_bytes"], statistics["allocated_bytes"] / 200)

    def test_a_shared_stream_that_outgrows_its_allowance_is_seldom_copied(self):
        figures = self.statistics("respell", 5)
        self.assertLess(figures["copied_bytes"], figures["allocated_bytes"] / 14)
        self.assertLess(figures["max_rss_bytes"], 64 << 20)

    def test_malformed_limit(self):
        for size in "lots", "-1", "0", "5X":
            result = self.limits("stream", 1, env={"COREC_MAX_HEAP": size}, status=2)
            self.assertIn(f"COREC_MAX_HEAP={size} is not a size", result.stderr)

    def test_small_address_space(self):
        result = self.limits("hoard", 10**6, preexec_fn=cap_address_space)
        self.assertEqual(result.stdout, "started 500001500000\n")
        result = self.limits("hoard", 10**9, preexec_fn=cap_address_space, status=2)
        self.assert_stops(result, "out of memory")
        result = self.limits("leaf", 1, preexec_fn=cap_address_space, status=2)
        self.assert_stops(result, "stack overflow")

    def test_thunk_that_needs_itself(self):
        for what in "self", "ring":
            self.assert_stops(self.limits(what, 1, status=1), "<<loop>>")

    def test_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = self.limits("lines", 10**9, stdout=writer)
        os.close(writer)
        self.assertEqual(result.stderr, "")

    def test_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            self.assertIn("No space left", self.limits("lines", 3, stdout=full, status=1).stderr)

    def statistics(self, what, size, status=0):
        result = self.limits(what, size, env={"COREC_STATS": "json"}, status=status)
        return json.loads(result.stderr.splitlines()[-1])

    def test_statistics_as_json(self):
        figures = self.statistics("hoard", 10**6)
        self.assertGreater(figures["allocated_bytes"], 40 * 10**6)
        self.assertGreater(figures["max_live_bytes"], 15 * 10**6)
        self.assertGreater(figures["collections"], figures["major_collections"])
        self.assertGreater(figures["gc_seconds"], 0)

    def test_peak_memory_leaves_out_the_compiler(self):
        result = self.corec("run", self.write("small.core", "main = print 1\n"),
                            env={"COREC_STATS": "json"})
        self.assertLess(json.loads(result.stderr)["max_rss_bytes"], 16 << 20)
        self.assertGreater(json.loads(result.stderr)["max_rss_bytes"], 0)

    def test_statistics_after_a_failure(self):
        for size in 1000, 100000:
            finished = self.statistics("stream", size)["allocated_bytes"]
            failed = self.statistics("fail", size, status=1)["allocated_bytes"]
            self.assertAlmostEqual(failed, finished, delta=4096)

    def test_statistics_for_people(self):
        result = self.limits("stream", 5, env={"COREC_STATS": "1"}, stderr=subprocess.STDOUT)
        self.assertRegex(result.stdout, r"^started 5\n +\d+ bytes allocated\n")
        self.assertEqual(self.limits("stream", 5, env={"COREC_STATS": "0"}).stderr, "")

    def test_the_limit_of_a_cgroup_above_its_own_is_respected(self):
        self.execute("cc", "-shared", "-fPIC", self.write("fake.c", FAKE_FILES), "-o", "fake.so")
        for line, folder, name in (
            ("0::/outer/inner", "", "memory.max"),
            ("7:memory:/outer/inner", "memory/", "memory.limit_in_bytes"),
        ):
            self.write("fake/proc/self/cgroup", f"3:cpu:/other\n{line}\n")
            self.write(f"fake/sys/fs/cgroup/{folder}outer/inner/{name}", "max\n")
            self.write(f"fake/sys/fs/cgroup/{folder}outer/{name}", f"{64 << 20}\n")
            result = self.limits("hoard", 10**7, env={"LD_PRELOAD": "./fake.so"}, status=2)
            self.assert_stops(result, "heap exhausted", "limit is 24M")

    def test_gmp_runs_out_of_memory(self):
        result = self.limits("square", 29, status=2, preexec_fn=lambda: cap_address_space(400))
        self.assert_stops(result, "out of memory")
