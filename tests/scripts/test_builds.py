"""What a build system asks of a compiler: standard input, dependencies and kinds of linking."""

import platform
import unittest

from support import FACT, CorecTest

POWERS = """\
foreign export ccall digits :: Int -> Int
digits :: Int -> Int
digits n = length (show (7 ^ n :: Integer))
"""
TRIPLE = "foreign export ccall triple :: Int -> Int\ntriple :: Int -> Int\ntriple n = n * 3\n"
HOST = """\
#include "powers.h"
#include "triple.h"
#include <stdio.h>
int main(void) { printf("%ld %ld\\n", digits(100000), triple(digits(100))); }
"""


class StandardInput(CorecTest):
    def test_either_notation_with_imports_from_the_current_folder(self) -> None:
        self.write("Lib.hs", "module Lib where\nn = 6 :: Int\n")
        self.corec("-O0", "-", input="import Lib\nmain = print (n * 7)\n")
        self.assertEqual(self.execute("./a.out").stdout, "42\n")
        core = self.corec("--emit=core", "-", input=FACT).stdout
        self.assertEqual(self.corec("run", "-", "5", input=core).stdout, "120\n")

    def test_messages_name_it(self) -> None:
        errors = self.corec("-cpp", "-", input="#define X nope\nmain = X\n", status=1).stderr
        self.assertRegex(errors, r"^<stdin>:2:8: error: .*nope")


class Dependencies(CorecTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("my main.hs", '{-# LANGUAGE CPP #-}\nimport Types\n#include "n.h"\n'
                   'foreign import ccall twice :: Number -> Number\nmain = print (twice N)\n')
        self.write("lib/Types.hs", "module Types where\ntype Number = Int\n")
        self.write("lib/n.h", "#define N 21\n")
        self.write("lib/factor.h", "#define FACTOR (1 + ONE)\n")
        self.write("twice.c", "#include <factor.h>\nlong twice(long n) { return FACTOR * n; }\n")

    def test_make_sees_every_file(self) -> None:
        self.corec("-O0", "-MMD", "-MP", "-Ilib", "-DONE=1", "my main.hs", "twice.c", "-o", "out")
        self.assertEqual(self.execute("./out").stdout, "42\n")
        self.write("Makefile", "out:\n\ttrue\n-include out.d\n")
        self.execute("make", "--question")
        for name in ["my main.hs", "lib/Types.hs", "lib/n.h", "lib/factor.h", "twice.c"]:
            self.execute("make", "--question", "--what-if", name, status=1)
        self.assertNotIn("Prelude", (self.folder / "out.d").read_text())

    def test_the_rule_can_be_placed_and_named_but_replaces_no_input(self) -> None:
        flags = ["-O0", "-c", "-Ilib", "my main.hs", "-MD"]
        rule = self.corec(*flags, "-MF", "-", "-MTgoal").stdout
        self.assertRegex(rule, r"(?s)^goal: \\\n  my\\ main.hs .*/Prelude.core")
        self.assertIn("with -MF", self.corec(*flags, "-MF", "lib/n.h", status=2).stderr)


class Linking(CorecTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("powers.hs", POWERS)
        self.write("triple.hs", TRIPLE)
        self.write("host.c", HOST)

    def test_two_shared_libraries_in_one_host(self) -> None:
        for name in ("powers", "triple"):
            self.corec("-shared", "-fPIC", f"{name}.hs")
        self.execute("cc", "host.c", "./powers.so", "./triple.so")
        self.assertEqual(self.execute("./a.out").stdout, "84510 255\n")
        offered = self.execute("nm", "-D", "--defined-only", "powers.so").stdout
        self.assertEqual(offered.split()[2::3], ["digits"])

    def test_two_objects_in_one_host(self) -> None:
        for name in ("powers", "triple"):
            self.corec("-c", f"{name}.hs")
        runtime = self.corec("--print-runtime").stdout.rstrip("\n")
        self.execute("cc", "host.c", "powers.o", "triple.o", runtime, "-lm")
        self.assertEqual(self.execute("./a.out").stdout, "84510 255\n")

    def test_a_shared_library_needs_an_export(self) -> None:
        self.write("fact.core", FACT)
        self.assertIn("no 'foreign export'", self.corec("-shared", "fact.core", status=1).stderr)

    def test_a_small_program_makes_a_small_executable(self) -> None:
        self.write("fact.core", FACT)
        if "pack-relative-relocs" not in self.corec("-v", "fact.core").stderr:
            self.skipTest("the linker is too old to trim it")
        self.execute("strip", "fact")
        if platform.machine() == "x86_64":
            self.assertLess((self.folder / "fact").stat().st_size, 45_000)

    def test_a_static_executable(self) -> None:
        self.write("big.hs", "main = print (length (show (7 ^ 100000)))\n")
        self.assertEqual(self.corec("-static", "big.hs").stderr, "")
        self.assertEqual(self.execute("./big").stdout, "84510\n")
        self.assertNotIn("NEEDED", self.execute("readelf", "-d", "big").stdout)


if __name__ == "__main__":
    unittest.main()
