"""Includes run one way: driver -> frontend, passes, codegen -> core -> support."""

import re
import unittest

from support import ROOT

MAY_INCLUDE = {
    "support": set(),
    "core": {"support"},
    "frontend": {"core", "support"},
    "passes": {"core", "support"},
    "codegen": {"core", "support", "llvm-c", "runtime/layout.h"},
    "driver": {"frontend", "passes", "codegen", "core", "support"},
    "runtime": set(),
}
INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)', re.MULTILINE)


def forbidden_includes(folder, text):
    allowed = MAY_INCLUDE[folder] | {folder}
    found = []
    for quoted, angled in INCLUDE.findall(text):
        header = quoted or angled
        top = header.split("/")[0]
        governed = quoted or top in MAY_INCLUDE or top.startswith("llvm")
        if ".." in header or (governed and top not in allowed and header not in allowed):
            found.append(header)
    return found


class Layers(unittest.TestCase):
    def test_every_file_includes_only_what_lies_below_it(self):
        for folder in MAY_INCLUDE:
            files = [p for p in (ROOT / folder).rglob("*") if p.suffix in (".c", ".h", ".def")]
            self.assertTrue(files, folder)
            for path in files:
                with self.subTest(str(path.relative_to(ROOT))):
                    self.assertEqual(forbidden_includes(folder, path.read_text("utf-8")), [])

    def test_the_check_sees_each_kind_of_breach(self):
        for folder, line in [
            ("passes", '#include "frontend/frontend.h"'),
            ("core", '#include "core/../passes/pass.h"'),
            ("driver", "#include <llvm-c/Core.h>"),
            ("runtime", "#include <support/arena.h>"),
            ("codegen", '#include "runtime/heap.h"'),
        ]:
            self.assertEqual(len(forbidden_includes(folder, line)), 1, line)
