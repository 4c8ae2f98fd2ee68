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
# Inside passes/, each folder may also include pass.h, budget.h and the hooks of the reports.
PASS_MAY_INCLUDE = {
    "analysis": set(),
    "arity": {"analysis", "specialise/copy.h"},
    "canonicalize": {"explain/journal.h"},
    "evaluate": {"analysis"},
    "explain": set(),
    "float": {"analysis", "canonicalize/rules/rules.h"},
    "prepare": {"analysis", "evaluate", "float"},
    "specialise": {"analysis", "canonicalize/rules/rules.h", "float"},
    "unbox": {"analysis"},
}
FOR_EVERY_PASS = {"pass.h", "budget.h", "explain/explain.h", "explain/remarks.h"}
TYPE_NAME = re.compile(r"^(?:\} |typedef (?!struct )[^;{]*[ *])([A-Z]\w+);|^struct (\w+) \{", re.M)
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


def forbidden_pass_includes(folder, text):
    allowed = PASS_MAY_INCLUDE[folder] | FOR_EVERY_PASS | {folder}
    headers = re.findall(r'#include "passes/([^"]+)"', text)
    return [header for header in headers if not {header, header.split("/")[0]} & allowed]


def sources(folder):
    return [path for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h")]


class Layers(unittest.TestCase):
    def test_every_file_includes_only_what_lies_below_it(self):
        for folder in MAY_INCLUDE:
            files = [p for p in (ROOT / folder).rglob("*") if p.suffix in (".c", ".h", ".def")]
            self.assertTrue(files, folder)
            for path in files:
                with self.subTest(str(path.relative_to(ROOT))):
                    self.assertEqual(forbidden_includes(folder, path.read_text("utf-8")), [])

    def test_the_folders_of_the_passes_are_layered_too(self):
        folders = {path.name for path in (ROOT / "passes").iterdir() if path.is_dir()}
        self.assertEqual(folders, set(PASS_MAY_INCLUDE))
        for folder in folders:
            for path in sources(f"passes/{folder}"):
                with self.subTest(str(path.relative_to(ROOT))):
                    self.assertEqual(forbidden_pass_includes(folder, path.read_text("utf-8")), [])
        breach = '#include "passes/unbox/unbox.h"'
        self.assertEqual(forbidden_pass_includes("analysis", breach), ["unbox/unbox.h"])

    def test_a_type_name_has_one_meaning_from_core_to_code(self):
        homes = {}
        for path in [*sources("core"), *sources("passes"), *sources("codegen")]:
            for alias, tag in TYPE_NAME.findall(path.read_text("utf-8")):
                homes.setdefault(alias or tag, set()).add(str(path.relative_to(ROOT)))
        self.assertIn("Expr", homes)
        self.assertEqual({name: paths for name, paths in homes.items() if len(paths) > 1}, {})

    def test_the_check_sees_each_kind_of_breach(self):
        for folder, line in [
            ("passes", '#include "frontend/frontend.h"'),
            ("core", '#include "core/../passes/pass.h"'),
            ("driver", "#include <llvm-c/Core.h>"),
            ("runtime", "#include <support/arena.h>"),
            ("codegen", '#include "runtime/heap.h"'),
        ]:
            self.assertEqual(len(forbidden_includes(folder, line)), 1, line)
