"""GHC as the frontend: --via-ghc, and several dumps on the command line."""

import shutil
import unittest
from pathlib import Path

from support import FACT, CorecTest

INPUTS = Path(__file__).parent / "Inputs" / "via_ghc"
EXPECTED = (INPUTS / "expected.txt").read_text()

# GHC 9.0 panics while it prints the cast round the missing method.
PANICS = """\
import Control.DeepSeq
import Control.Exception
class Sized a where size :: a -> Int
instance Sized Bool
newtype Name = Name String
instance NFData Name where rnf (Name text) = rnf text
main = do
  evaluate (size True) `catch` \\(NoMethodError _) -> 0 <$ putStrLn "no method"
  evaluate (rnf [Name (WORD 1 ++ error "forced")]) `catch` \\(ErrorCall text) -> putStrLn text
"""


@unittest.skipUnless(shutil.which("ghc"), "needs GHC")
class ViaGhc(CorecTest):
    def test_all_modules_of_a_program_beyond_our_frontend(self) -> None:
        shutil.copytree(INPUTS, self.folder / "src")
        before = self.files()
        self.corec("--via-ghc", "--lint", "-w", "-MMD", "src/Main.hs")
        self.assertEqual(self.execute("./Main").stdout, EXPECTED)
        self.assertEqual(self.files(), ["Main", "Main.d", *before])
        self.assertEqual((self.folder / "Main.d").read_text().split(),
                         ["Main:", "\\", "src/Store.hs", "\\", "src/Main.hs"])

    def test_several_dumps_in_any_order_and_a_missing_one(self) -> None:
        self.write("Lib.hs", "module Lib where\ndata T = T !Int\nnext (T n) = T (n + 1)\n")
        self.write("Main.hs", "import Lib\nmain = case next (T 1) of T n -> print n\n")
        for name in ("Lib.hs", "Main.hs"):
            self.execute("ghc", "-c", "-O0", "-ddump-prep", "-ddump-to-file", name)
        self.corec("-O0", "Lib.dump-prep", "Main.dump-prep", "-o", "both")
        self.assertEqual(self.execute("./both").stdout, "2\n")
        errors = self.corec("Main.dump-prep", status=1).stderr
        self.assertRegex(errors, "(?s)Lib.next.*every other module")
        self.assertNotIn("-O0", errors)

    def test_a_program_that_ghc_cannot_print_whole(self) -> None:
        self.write("panics.core", PANICS)
        result = self.corec("run", "--via-ghc", "-O0", "--lint", "-w", "-cpp", "-DWORD=show",
                            "panics.core")
        self.assertEqual((result.stdout, result.stderr), ("no method\nforced\n", ""))

    def test_splices_run_in_ghc_and_are_no_part_of_the_program(self) -> None:
        self.write("Triple.hs", "{-# LANGUAGE TemplateHaskell #-}\nmodule Triple where\n"
                   "import Language.Haskell.TH\ntriple :: Q Exp\ntriple = [| (* 3) |]\n")
        self.write("splices.hs", "{-# LANGUAGE TemplateHaskell #-}\nimport Triple\n"
                   "data T = T Int deriving Show\nreturn []\nmain = print (T ($triple 4))\n")
        self.assertEqual(self.corec("run", "--via-ghc", "--lint", "splices.hs").stdout, "T 12\n")

    def test_a_file_with_an_entry_in_place_of_main(self) -> None:
        self.write("fact.core", FACT + "other :: Int -> Int\nother n = n\n")
        self.assertEqual(self.corec("run", "--via-ghc", "fact.core", "5").stdout, "120\n")

    def test_errors_are_ghcs(self) -> None:
        self.write("bad.hs", "main = putStrLn True\n")
        errors = self.corec("--via-ghc", "bad.hs", status=1).stderr
        self.assertRegex(errors, "(?s)bad.hs:1:17: error.*GHC did not accept the program")
        errors = self.corec("--via-ghc", "bad.hs", env={"COREC_GHC": "absent"}, status=1).stderr
        self.assertIn("cannot find 'absent'; install GHC", errors)


if __name__ == "__main__":
    unittest.main()
