"""Source files as people save them, the modules that they import, and the limits on their size."""

from __future__ import annotations

import unittest

from support import CorecTest

PROGRAM = '''\
-- Grüße: a comment.
module Main where

größe :: Int -> String
größe n = case n of
        0 -> "null"
        _ -> "viele \\
             \\Äpfel"

main = do
        putStrLn (größe 0)
        putStrLn (größe 2)
'''
OUTPUT = "null\nviele Äpfel\n"


class SourceTest(CorecTest):
    def core_of(self, name: str, *flags: str) -> str:
        return self.corec("-O0", "--emit=core", *flags, name).stdout

    def output_of(self, name: str, *flags: str) -> str:
        self.corec("-O0", "-o", "program", *flags, name)
        return self.execute("./program").stdout

    def refusal_of(self, name: str) -> str:
        return self.corec("--emit=core", name, status=1).stderr


class SavedFiles(SourceTest):
    def test_clean_file_runs(self) -> None:
        self.write("a.hs", PROGRAM)
        self.assertEqual(self.output_of("a.hs"), OUTPUT)

    def test_variants_compile_as_the_clean_file_does(self) -> None:
        self.write("a.hs", PROGRAM)
        expected = self.core_of("a.hs")
        body = PROGRAM.split("\n", 1)[1]
        indent = " " * 8
        variants: dict[str, str | bytes] = {
            "CRLF": PROGRAM.replace("\n", "\r\n"),
            "CR": PROGRAM.replace("\n", "\r"),
            "byte-order mark": "\ufeff" + PROGRAM,
            "tabs": PROGRAM.replace(indent, "\t"),
            "tabs and spaces": PROGRAM.replace(indent + "0", "   \t0"),
            "no final newline": PROGRAM.rstrip("\n"),
            "trailing spaces": PROGRAM.replace("\n", " \t\n"),
            "no-break spaces": PROGRAM.replace(indent + "p", "\u00a0" * 8 + "p"),
            "form feed": PROGRAM + "\f\n",
            "#! line": "#!/usr/bin/env -S corec run\n" + body,
            "all at once": "\ufeff#!/bin/corec\r\n" + body.replace("\n", " \r\n").rstrip(),
            "Latin-1 in a comment": "-- Grüße {- é\n".encode("latin-1") + body.encode(),
        }
        for name, contents in variants.items():
            with self.subTest(name):
                self.write("a.hs", contents)
                self.assertEqual(self.core_of("a.hs"), expected)

    def test_a_no_break_space_in_explicit_core_is_named(self) -> None:
        source = self.write("a.core", "{-# CORE 1 #-}\nsame\u00a0= \\x -> x\n")
        self.assertIn("U+00A0 is a no-break", self.corec(source, status=1).stderr)

    def test_other_encodings_are_named(self) -> None:
        causes = {"utf-16": "UTF-16", "utf-16-be": "UTF-16", "utf-16-le": "UTF-16",
                  "utf-32": "UTF-32", "latin-1": "Latin-1"}
        for encoding, cause in causes.items():
            with self.subTest(encoding):
                self.write("a.hs", PROGRAM.encode(encoding))
                self.assertIn(cause, self.refusal_of("a.hs"))

    def test_a_fault_of_the_whole_file_quotes_no_line(self) -> None:
        self.write("a.hs", PROGRAM.encode("utf-16"))
        self.assertEqual(len(self.refusal_of("a.hs").splitlines()), 1)

    def test_binary_file_is_refused(self) -> None:
        self.write("a.hs", b"\x7fELF\x02\x01\x01\0\0\0")
        self.assertIn("NUL byte", self.refusal_of("a.hs"))


class Literate(SourceTest):
    def test_both_styles_with_crlf(self) -> None:
        for style in ["Prose.\n\n> main = print 1\n",
                      "Prose.\n\\begin{code}\nmain = print 1\n\\end{code}\n"]:
            with self.subTest(style):
                self.write("a.lhs", style.replace("\n", "\r\n"))
                self.assertEqual(self.output_of("a.lhs"), "1\n")

    def test_errors_point_into_the_file_as_written(self) -> None:
        self.write("a.lhs", "Prose.\n\n> main = print oops\n")
        messages = self.refusal_of("a.lhs")
        self.assertIn("a.lhs:3:16: error:", messages)
        self.assertIn("> main = print oops", messages)

    def test_code_is_never_dropped_silently(self) -> None:
        for contents, message in [("> f 0 = 1\nf n = n\n", "a.lhs:2:1: error: in literate source"),
                                  ("main = print 1\n", "has no code"),
                                  ("\\begin{code}\nmain = print 1\n", "has no \\end{code}")]:
            with self.subTest(contents):
                self.write("a.lhs", contents)
                self.assertIn(message, self.refusal_of("a.lhs"))


class Modules(SourceTest):
    def test_search_order(self) -> None:
        self.write("app/main.hs", "import A\nimport B\nimport Data.Char\n"
                                  "main = print (a, b, ord)\n")
        self.write("app/A.hs", "module A where\na = 'a'\n")
        self.write("extra/A.core", "module A where\na = 'x'\n")
        self.write("extra/B.core", "module B where\nb = 'b'\n")
        self.write("extra/Data/Char.lhs", "> module Data.Char where\n> ord = 'o'\n")
        self.assertEqual(self.output_of("app/main.hs", "-I", "extra"), "('a','b','o')\n")

    def test_module_inside_a_hierarchy_finds_its_siblings(self) -> None:
        self.write("Shapes/Area.hs", "module Shapes.Area where\nimport Shapes.Side\n"
                                     "main = print side\n")
        self.write("Shapes/Side.hs", "module Shapes.Side where\nside = 'S'\n")
        self.assertEqual(self.output_of("Shapes/Area.hs"), "'S'\n")

    def test_cycle_is_reported_with_its_path(self) -> None:
        self.write("main.hs", "import A\nmain = print 1\n")
        for module, imported in ["AB", "BC", "CA"]:
            self.write(f"{module}.hs", f"module {module} where\nimport {imported}\n")
        self.assertRegex(self.refusal_of("main.hs"), r"^C\.hs:2:8: error: .*A -> B -> C -> A")

    def test_file_must_hold_the_module(self) -> None:
        self.write("main.hs", "import A\nmain = print 1\n")
        self.write("A.hs", "module B where\n")
        self.assertIn("A.hs:1:8: error: this file must start with 'module A'",
                      self.refusal_of("main.hs"))

    def test_what_is_not_exported_stays_hidden(self) -> None:
        self.write("main.hs", "import A\nmain = print Hidden\n")
        self.write("A.hs", "module A (T) where\ndata T = Hidden deriving Show\n")
        self.assertIn("A defines it, but does not export it", self.refusal_of("main.hs"))

    def test_errors_of_several_modules_come_in_one_run(self) -> None:
        self.write("main.hs", "import A\nimport B\nmain = print third\n")
        self.write("A.hs", "module A where\na = first\n")
        self.write("B.hs", "module B where\nb = second\n")
        self.assertEqual(self.refusal_of("main.hs").count("is not in scope"), 3)


class Limits(SourceTest):
    def test_file_size(self) -> None:
        program = b"main = print 1\n--"
        self.write("a.hs", program.ljust(64 << 20))
        self.assertIn("main", self.core_of("a.hs"))
        self.write("a.hs", program.ljust((64 << 20) + 1))
        self.assertIn("limit of 64 MB", self.refusal_of("a.hs"))

    def test_nesting_up_to_the_limit(self) -> None:
        self.write("a.hs", "main = print " + "(" * 10000 + "'x'" + ")" * 10000)
        self.assertEqual(self.output_of("a.hs"), "'x'\n")

    def test_nesting_past_the_limit(self) -> None:
        shapes = [("x = ", "("), ("x = ", "["), ("x = ", "\\y -> "), ("x = ", "let y = "),
                  ("x = ", "do "), ("x = ", "if "), ("x :: ", "("), ("f ", "~("),
                  ("x = 1", " where x = 1"), ("x = r", " {a = r")]
        for start, opening in shapes:
            with self.subTest(opening):
                self.write("a.hs", start + opening * 10001 + "1")
                self.assertIn("limit of 10000", self.refusal_of("a.hs"))

    def test_long_sequences_are_not_nesting(self) -> None:
        count = 11000
        for body in ["[" + "(), " * count + "()]", "() : " * count + "[]",
                     "do\n" + "  [()]\n" * count]:
            with self.subTest(body[:10]):
                self.write("a.hs", f"main = print 1\nlong :: [()]\nlong = {body}")
                self.assertIn("main", self.core_of("a.hs"))


if __name__ == "__main__":
    unittest.main()
