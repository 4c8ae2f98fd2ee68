"""The C preprocessor, and the line marks by which it and other generators give positions."""

import unittest

from support import CorecTest

CHOICE = """\
#if defined(LOUD) && __GLASGOW_HASKELL__ >= 900 && MIN_VERSION_base(4,9,0) && linux_HOST_OS
word = "LOUD " ++ show LOUD
#else
word = "quiet"
#endif
word' = word
main = putStrLn word'
"""


class Preprocessor(CorecTest):
    def output(self, *arguments: str) -> str:
        return self.corec("run", "-O0", *arguments).stdout

    def test_each_way_of_asking_for_it(self) -> None:
        self.write("plain.hs", CHOICE)
        self.write("pragma.hs", "{- first -}\n{-# language BangPatterns,CPP #-}\n" + CHOICE)
        self.write("options.hs", "{-# OPTIONS_GHC -Wall -cpp -DLOUD=3 #-}\n" + CHOICE)
        self.assertEqual(self.output("-cpp", "-DLOUD=2", "plain.hs"), "LOUD 2\n")
        self.assertEqual(self.output("-XCPP", "-D", "LOUD", "-ULOUD", "plain.hs"), "quiet\n")
        self.assertEqual(self.output("-DLOUD", "pragma.hs"), "LOUD 1\n")
        self.assertEqual(self.output("options.hs"), "LOUD 3\n")
        self.assertIn("CPP", self.corec("plain.hs", status=1).stderr)

    def test_literate_files_imports_and_includes_as_windows_saves_them(self) -> None:
        def windows(text: str) -> str:
            return "\ufeff" + text.replace("\n", "\r\n")
        self.write("src/near.h", windows("#define NEAR(x) \\\n  (x + 1)\n"))
        self.write("headers/far.h", '#include "MachDeps.h"\n#define FAR WORD_SIZE_IN_BITS\n')
        self.write("src/Lib.hs", '#include "far.h"\nmodule Lib where\nfar :: Int\nfar = FAR\n')
        self.write("src/Main.lhs", windows(
            '# A heading\n\nIt\'s prose /* here.\n\n#include "near.h"\n> import Lib\n'
            "#if 0\n> main = oops\n#else\n> main = print NEAR(far)\n#endif\n"))
        self.assertEqual(self.output("-cpp", "-Iheaders", "src/Main.lhs"), "65\n")

    def test_without_it_a_heading_is_no_directive(self) -> None:
        self.write("a.lhs", "# error handling\n\n> main = print 1\n")
        self.assertEqual(self.output("a.lhs"), "1\n")

    def test_errors_keep_their_file_and_line(self) -> None:
        self.write("bad.h", "\nincluded = nope\n")
        self.write("a b.hs", '{-# LANGUAGE CPP #-}\n#if 0\n' + "\n" * 30 + '#endif\n'
                   '#include "bad.h"\nmain = print missing\n')
        errors = self.corec("a b.hs", status=1).stderr
        self.assertRegex(errors, r"(?m)^(\./)?bad.h:2:12: error: .*nope")
        self.assertRegex(errors, r"(?m)^a b.hs:35:14: error: .*missing.*\n +35 \| main")

    def test_its_own_errors_are_shown(self) -> None:
        self.write("a.hs", '{-# LANGUAGE CPP #-}\n#include "absent.h"\nmain = print 1\n')
        errors = self.corec("a.hs", status=1).stderr
        self.assertRegex(errors, r"a.hs:.*absent.h")
        self.assertIn("the C preprocessor failed on 'a.hs'", errors)
        self.assertEqual(self.files(), ["a.hs"])

    def test_an_included_file_is_an_input(self) -> None:
        self.write("n.inc", "n = 1\n")
        self.write("a.hs", '#include "n.inc"\nmain = print n\n')
        self.assertIn("overwrite", self.corec("-cpp", "a.hs", "-o", "n.inc", status=2).stderr)


class LineMarks(CorecTest):
    def test_a_diagnostic_in_either_notation(self) -> None:
        for head in ["", "{-# CORE 1 #-}\n"]:
            for mark in ['{-# LINE 40 "prog.scm" #-}', '# 40 "prog.scm" 2', '#line 40 "prog.scm"']:
                self.write("a.core", f"{head}{mark}\n\nmain = nope\n")
                self.assertRegex(self.corec("a.core", status=1).stderr, r"^prog.scm:41:8: error")

    def test_a_failure_at_run_time(self) -> None:
        self.write("a.core", '{-# CORE 1 #-}\ndata V = A | B\nmain = \\s ->\n'
                   '  {-# LINE 7 "dir\\\\prog.scm" #-}\n  case B of { A -> (# s, () #) }\n')
        self.assertIn("dir\\prog.scm:7:3: ", self.corec("run", "a.core", status=1).stderr)

    def test_explanations_profiles_and_debugging_information(self) -> None:
        self.write("a.hs", '{-# LINE 70 "prog.scm" #-}\n{-# NOINLINE upTo #-}\n'
                   "upTo n = if n == 0 then [] else n : upTo (n - 1 :: Int)\n"
                   "main = getContents >>= print . last . upTo . (+ 100000) . length\n")
        self.assertIn("prog.scm:71:", self.corec("--explain", "--profile-alloc", "a.hs").stdout)
        self.assertIn("prog.scm:71", self.execute("./a").stderr)
        self.assertIn('filename: "prog.scm"', self.corec("-g", "--emit=llvm", "a.hs", "-o-").stdout)


if __name__ == "__main__":
    unittest.main()
