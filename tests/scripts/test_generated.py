"""A quick run of the program generator, and tests of its parts."""

import sys

from generate.programs import generate
from generate.shrink import shrink
from generate.terms import Module
from support import COREC, CorecTest, slow

# Stands in for a compiler whose -O2 makes one mistake.
FAULTY_COMPILER = """#!/bin/sh
case "$*" in *-O2*) {mistake} ;; esac
exec "{corec}" "$@"
"""


class Generated(CorecTest):
    def campaign(self, *arguments, **options):
        return self.execute(sys.executable, "-m", "generate", "-j1", *arguments, **options).stdout

    def faults_of(self, mistake, *arguments):
        faulty = self.write("faulty", FAULTY_COMPILER.format(corec=COREC, mistake=mistake))
        faulty.chmod(0o755)
        flags = ["--corec", faulty, "--build=-O2", "--max-shrinks=0"]
        return self.campaign(*flags, *arguments, status=1)

    def test_all_builds_agree_with_and_without_handlers(self):
        report = self.campaign("--seed=30", "--count=20", "--batch=10", "--ghc-every=2")
        self.assertRegex(report, r"\A20 programs .* 0 faults")

    def test_a_wrong_result_is_caught_and_kept(self):
        report = self.faults_of("sed -i 's/(z + /(z + 1 + /' generated.core", "--count=5")
        self.assertIn("1 faults", report)
        self.assertIn("faults/seed_0.core", self.files())

    @slow
    def test_no_cost_grows_on_the_first_seeds(self):
        report = self.campaign("--cost", "--count=40", "--batch=20")
        self.assertRegex(report, r"\A40 programs .* 0 faults")

    def test_a_leak_is_caught(self):
        keep_the_stream = "sed -i 's/last (0 : /head . reverse $ (0 : /' generated.core"
        report = self.faults_of(keep_the_stream, "--cost", "--seed=14", "--count=1")
        self.assertIn("live data grows faster than with -O0", report)

    def test_a_seed_always_gives_the_same_program(self):
        printed = [self.campaign("--print", "--seed=7", env={"PYTHONHASHSEED": n}) for n in "12"]
        self.assertEqual(printed, [str(generate(7))] * 2)

    def test_shrinking_keeps_the_symptom_and_the_types(self):
        def shows_symptom(module):
            return "`seq` (case" in str(module)

        module = next(filter(shows_symptom, map(generate, range(1000))))
        small = shrink(module, shows_symptom)
        self.assertTrue(shows_symptom(small))
        self.assertEqual(len(small.probes), 1)
        frame = len(str(Module()))
        self.assertLess(len(str(small)) - frame, (len(str(module)) - frame) / 2)
        self.corec("-O0", "--emit=core", self.write("small.core", str(small)))
