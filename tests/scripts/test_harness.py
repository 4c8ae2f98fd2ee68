"""The harness fails a test for each thing that the test can ask for."""

import sys

from support import ROOT, CorecTest

PROGRAM = "import System.Environment\nmain = getArgs >>= print . length . reverse\n"


class Harness(CorecTest):
    def test_each_unmet_expectation_is_a_failure(self):
        programs = {
            "right": ("-- args: a 'b c'\n", "2\n", None),
            "output": ("", "1\n", "wrong output"),
            "status": ("-- exit: 3\n", "0\n", "ended with 0, not 3"),
            "errors": ("-- stderr: word\n", "0\n", "lacks 'word'"),
            "count": ("-- stderr-count: 1 word\n", "0\n", "0 times, not 1"),
            "memory": ("-- max-rss-mb: 0\n", "0\n", "peak memory"),
            "heap": ("-- args: a\n-- max-alloc: 1\n", "1\n", "allocated"),
            "accepted": ("-- reject: 1\n", "", "corec ended with 0, not 1"),
        }
        for name, (directives, output, _) in programs.items():
            self.write(f"{name}.core", directives + PROGRAM)
            self.write(f"{name}.stdout", output)
        self.write("lines.test", "RUN: echo %s | \\\nRUN:   FileCheck %s\nCHECK: lines.test\n")
        self.write("pipe.test", "RUN: false | cat\n")
        self.write("crash.test", "RUN: not sh -c 'exit 70'\n")

        runner = [sys.executable, ROOT / "tests" / "run.py", "--modes=O2", "."]
        report = self.execute(*runner, status=1).stdout
        for name, (_, _, message) in programs.items():
            if message:
                self.assertRegex(report, rf"FAIL \S*/{name}.core: \[O2\] .*{message}")
        self.assertRegex(report, r"FAIL \S*/pipe.test")
        self.assertRegex(report, r"FAIL \S*/crash.test")
        self.assertIn("2 passed, 9 failed", report)
