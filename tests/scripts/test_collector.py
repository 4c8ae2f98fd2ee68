"""The collector's policy, judged by its statistics: soft values, growing heaps, large arrays."""

import json

from support import CorecTest

MEGABYTE = 1 << 20

PROGRAM = """{-# LANGUAGE BangPatterns, MagicHash, UnboxedTuples #-}
import Control.Monad
import Corec.Builtin
import Data.Array
import Debug.Trace
import GHC.Exts
import GHC.IO
import System.Environment

-- | What the optimiser makes of a value that it shares. The argument only prevents other sharing.
soft :: (Int -> a) -> IO (Int -> a)
soft make = IO (\\s -> case newSoftVar# s of (# s', variable #) -> (# s', fetch variable #))
  where
    fetch variable k = case readSoftVar# variable realWorld# of
      (# s, 0#, _ #) -> let !value = make k in case writeSoftVar# variable value s of _ -> value
      (# _, _, value #) -> value
{-# INLINE soft #-}

noise :: Int -> Int -> [Int]
noise k n = if n == 0 then [] else let !x = (n + min k 0) `rem` 1009 in x : noise k (n - 1)
{-# NOINLINE noise #-}

count :: Int -> [Int] -> Int
count k = length . filter (>= k)
{-# NOINLINE count #-}

table :: Int -> Int -> Array Int Int
table k n = listArray (1, n) (noise k n)
{-# NOINLINE table #-}

waiting :: [Maybe Int] -> Int
waiting []       = 0
waiting (x : xs) = let !rest = x `seq` waiting xs in if rest < 0 then maybe 0 id x else rest + 1

main :: IO ()
main = do
  what : numbers <- getArgs
  let [size, uses, other] = map read numbers
      ballast = noise uses other
      total f = print (sum (map f [1 .. uses]))
      built k = trace ("built " ++ show k)
  print (count 0 ballast)
  case what of
    "list"   -> soft (\\k -> built k (noise k size)) >>= \\get -> total (\\k -> count k (get k))
    "table"  -> soft (\\k -> built k (table k size)) >>= \\get ->
                  total (\\k -> get k ! k + length (reverse (noise k size)))
    "nested" -> soft (\\k -> unsafePerformIO (replicateM 50 (soft (\\j -> noise (j + k) size)))) >>=
                  \\get -> total (\\k -> sum [count k (inner k) | inner <- get k])
    "deep"   -> print (waiting (map Just (noise uses size)))
    "arrays" -> mapM (\\k -> return $! if k > size - uses then table k 9000 ! 1 else k) [1 .. size]
                  >>= print . sum
  print (count 1 ballast)
"""


class Collector(CorecTest):
    executables: dict = {}

    def run_built(self, flag, *arguments, limit=""):
        """Returns the output, how often the value was built, and the statistics."""
        if flag not in self.executables:
            self.corec(flag, self.write("policy.core", PROGRAM), "-o", "policy")
            self.executables[flag] = (self.folder / "policy").read_bytes()
        self.write("policy", self.executables[flag]).chmod(0o755)
        result = self.execute("./policy", *map(str, arguments),
                              env={"COREC_STATS": "json", "COREC_MAX_HEAP": limit})
        statistics = json.loads(result.stderr.splitlines()[-1])
        return result.stdout, result.stderr.count("built"), statistics

    def measure(self, *arguments, **options):
        return self.run_built("-O2", *arguments, **options)[1:]

    def test_a_small_list_is_built_once_and_a_larger_one_earns_its_place(self):
        self.assertEqual(self.measure("list", 50000, 50, 0)[0], 1)
        self.assertLessEqual(self.measure("list", 280000, 50, 0)[0], 3)

    def test_a_table_that_was_held_whole_is_kept(self):
        self.assertEqual(self.measure("table", 600000, 8, 0)[0], 1)

    def test_a_stream_is_not_kept(self):
        builds, figures = self.measure("list", 3 * 10**6, 8, 0)
        self.assertEqual(builds, 8)
        self.assertLess(figures["max_rss_bytes"], 64 * MEGABYTE)

    def test_a_stream_beside_a_large_heap_is_not_promoted(self):
        alone = self.measure("list", 1, 2, 10**6)[1]
        beside = self.measure("list", 3 * 10**6, 2, 10**6)[1]
        self.assertLess(beside["copied_bytes"], alone["copied_bytes"] + 8 * MEGABYTE)

    def test_soft_values_yield_to_the_limit_on_the_heap(self):
        self.assertGreater(self.measure("list", 200000, 4, 0, limit="2M")[0], 1)

    def test_dropping_values_leaves_the_heap_sound(self):
        for arguments in ("list", 20000, 9, 1000), ("table", 9000, 5, 0), ("nested", 200, 9, 0):
            self.assertEqual(self.run_built("--debug-runtime", *arguments)[0],
                             self.run_built("-O2", *arguments)[0])

    def test_a_growing_heap_is_copied_about_once(self):
        figures = self.measure("list", 1, 1, 3 * 10**6)[1]
        self.assertLess(figures["copied_bytes"], 1.3 * 3 * 10**6 * 40)
        self.assertLess(figures["max_rss_bytes"], 1.6 * 3 * 10**6 * 40)

    def test_a_large_array_does_not_force_a_collection(self):
        self.assertLess(self.measure("arrays", 500000, 300, 0)[1]["collections"], 150)

    def test_a_deep_recursion_does_not_promote_the_list_that_it_consumes(self):
        figures = self.measure("deep", 2 * 10**6, 1, 0)[1]
        self.assertLess(figures["copied_bytes"], 2 * 10**6 * 32 * 2)
