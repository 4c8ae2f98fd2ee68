"""Explicit Core: the round trip after each pass, its limits, and dumps from an installed GHC."""

import re
import shutil
import unittest

from support import ROOT, CorecTest

PROGRAM = """\
{-# LANGUAGE MagicHash #-}
data Mean = Mean !Int !Double
class Sized a where size :: a -> Int
instance Sized Bool where size _ = 1
instance Sized a => Sized [a] where size = sum . map size

mean :: [Double] -> Maybe Double
mean = go (Mean 0 0)
  where
    go (Mean 0 _) [] = Nothing
    go (Mean n s) [] = Just (s / fromIntegral n)
    go (Mean n s) (x : xs) = go (Mean (n + 1) (s + x)) xs

main :: IO ()
main = putStrLn (maybe "none" (show . (round :: Double -> Int)) (mean [2, 4, 9])
                 ++ " é " ++ show (size [[True], [False, True]]))
"""
OUTPUT = "5 é 3\n"
DUMPED = ROOT / "tests" / "programs" / "ghc_dumps"
HEAD = "{-# CORE 1 #-}\n{-# EXPORT f #-}\n"


class RoundTrip(CorecTest):
    def test_what_is_printed_after_any_pass_runs_without_the_library(self) -> None:
        source = self.write("mean.core", PROGRAM)
        dumps = self.corec("-O2", "--dump-after=all", "--emit=core", source).stderr
        _, *parts = re.split(r"^-- after (\S+).*\n", dumps, flags=re.MULTILINE)
        last_of_each = dict(zip(parts[::2], parts[1::2]))
        self.assertGreater(len(last_of_each), 3)
        for name, text in last_of_each.items():
            with self.subTest(name):
                self.assertNotRegex(text, r"(?m)^import ")
                result = self.corec("run", "-O0", "--lint", self.write("dump.core", text))
                self.assertEqual((result.stdout, result.stderr), (OUTPUT, ""))


class Limits(CorecTest):
    def emit(self, text: str, status: int = 0) -> str:
        result = self.corec("-O0", "--emit=core", self.write("f.core", HEAD + text), status=status)
        return result.stderr if status else result.stdout

    def test_a_long_chain_is_not_nesting_and_does_not_drift(self) -> None:
        steps = 30000
        chain = "  case x +# 1# of x { _ ->\n" * steps
        printed = self.emit(f"f :: Int# -> Int#\nf = \\x ->\n{chain}  x " + "}" * steps + "\n")
        self.assertEqual(printed.count("\n  case x"), steps)
        self.corec("-O0", "--emit=core", self.write("again.core", printed))

    def test_deep_branches_print_in_linear_space(self) -> None:
        depth = 3000
        branches = "".join(f"  case x of {{ {i}# -> x; _ ->\n" for i in range(depth))
        printed = self.emit(f"f :: Int# -> Int#\nf = \\x ->\n{branches}  x " + "}" * depth + "\n")
        self.assertLess(len(printed), 500 * depth)

    def test_deep_parentheses_are_refused(self) -> None:
        self.emit("f = \\x -> " + "(" * 9000 + "x" + ")" * 9000 + "\n")
        message = self.emit("f = \\x -> " + "(" * 20000 + "x" + ")" * 20000 + "\n", status=1)
        self.assertIn("nested more than 10000 deep", message)

    def test_a_dump_that_is_cut_anywhere_does_not_crash(self) -> None:
        text = (DUMPED / "primitives.core").read_bytes()
        for length in range(200, len(text), len(text) // 25):
            path = self.write("cut.core", text[:length])
            result = self.corec("-O0", "--emit=core", path, status=None)
            self.assertIn(result.returncode, (0, 1), f"{length}: {result.stderr}")


FACTORIAL = """module Fact where
fact :: Int -> Int
fact 0 = 1
fact n = n * fact (n - 1)
"""

ENUMERATION = """module Colours where
data Colour = Red | Green | Blue deriving Enum
double :: Int -> Int
double n = n + n
"""


@unittest.skipUnless(shutil.which("ghc"), "needs GHC")
class LiveDumps(CorecTest):
    def dump(self, *flags: str) -> str:
        command = ["ghc", "-w", "-O0", "-fforce-recomp", "-no-link", "-ddump-prep", *flags]
        return self.execute(*command, "Main.hs", env={"LC_ALL": "C.UTF-8"}).stdout

    def run_dump(self, text: str) -> str:
        return self.corec("run", "-O0", self.write("dump.core", text)).stdout

    def setUp(self) -> None:
        super().setUp()
        self.write("Main.hs", PROGRAM)

    def test_a_file_with_source_notes(self) -> None:
        self.dump("-ddump-to-file", "-g")
        self.assertEqual(self.corec("run", "-O0", "Main.dump-prep").stdout, OUTPUT)

    def test_harmless_flags_and_other_sections(self) -> None:
        harmless = ["coercions", "idinfo", "type-applications", "unfoldings", "var-kinds"]
        flags = [f"-dsuppress-{name}" for name in harmless]
        self.assertEqual(self.run_dump(self.dump("-ddump-simpl", *flags)), OUTPUT)

    def test_an_earlier_stage_alone_gets_advice(self) -> None:
        both = self.dump("-ddump-simpl")
        dump = self.write("dump.core", both[:both.index("==================== CorePrep")])
        self.assertIn("dump with -ddump-prep", self.corec(dump, status=1).stderr)

    def test_harmful_flags_are_named(self) -> None:
        for flags, named in [
            (["-dsuppress-uniques"], "without -dsuppress-uniques ("),
            (["-dsuppress-all"], "without -dsuppress-module-prefixes -dsuppress-type-signatures"),
        ]:
            dump = self.write("dump.core", self.dump(*flags))
            self.assertIn(named, self.corec(dump, status=1).stderr)

    def test_an_optimised_module_without_local_definitions(self) -> None:
        self.write("Main.hs", FACTORIAL)
        dump = self.write("dump.core", self.dump("-O2"))
        self.assertEqual(self.corec("run", "--entry", "fact", dump, "5").stdout, "120\n")

    def test_an_evaluated_parameter_of_a_join_point(self) -> None:
        self.write("Main.hs", ENUMERATION)
        text = self.dump("-O2", "-dsuppress-coercions")
        self.assertRegex(text, r"Unf=OtherCon \[\]\)")
        dump = self.write("dump.core", text)
        self.assertEqual(self.corec("run", "--entry", "double", dump, "4").stdout, "8\n")

    def test_two_modules_in_one_file(self) -> None:
        self.write("Lib.hs", "module Lib where\ndata T = T !Int\nnext (T n) = T (n + 1)\n")
        self.write("Main.hs", "import Lib\nmain = case next (T 1) of T n -> print n\n")
        self.assertEqual(self.run_dump(self.dump()), "2\n")


if __name__ == "__main__":
    unittest.main()
