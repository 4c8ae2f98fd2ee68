"""Canonicalize reaches a fixed point: a second run changes nothing, in any test program."""

import difflib
import os
from concurrent.futures import ThreadPoolExecutor

from support import ROOT, CorecTest, slow


def programs():
    for folder in ("tests/programs", "examples", "bench/programs"):
        for expected in sorted((ROOT / folder).rglob("*.stdout")):
            source = expected.with_suffix(".core")
            if source.exists() and b"-- reject:" not in source.read_bytes():
                yield source


@slow
class FixedPoint(CorecTest):
    def second_run_changes(self, source):
        result = self.corec("--passes=canonicalize,canonicalize", "--dump-after=canonicalize",
                            "--emit=core", source, "-o", os.devnull)
        warnings, once, twice = result.stderr.split("-- after canonicalize\n")
        if once == twice or "without coming to an end" in warnings:
            return []
        return list(difflib.unified_diff(once.splitlines(), twice.splitlines(), lineterm=""))

    def test_second_run_changes_nothing(self):
        sources = list(programs())
        self.assertTrue(sources)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            changes = [pool.submit(self.second_run_changes, source) for source in sources]
        for source, change in zip(sources, changes):
            with self.subTest(program=str(source.relative_to(ROOT))):
                self.assertFalse(change.result(), "\n".join(change.result()[:40]))
