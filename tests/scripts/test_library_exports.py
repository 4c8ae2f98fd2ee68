"""Each library module exports what GHC's does, except what docs/library.md says is left out.

tests/library/record_exports.sh records GHC's lists.
"""

import re
from fnmatch import fnmatchcase

from support import ROOT, CorecTest

LISTS = sorted((ROOT / "tests" / "library" / "exports").glob("*.txt"))
HEADER = "{-# LANGUAGE MagicHash, NoImplicitPrelude #-}\n"
KEYWORDS = set(
    "_ case class data default deriving do else foreign if import in infix infixl infixr instance "
    "let module newtype of then type where forall main".split()
)


def left_out(module):
    """The patterns in the manual's table that apply to a module."""
    manual = (ROOT / "docs" / "library.md").read_text()
    patterns = []
    for row in manual.split("## Names left out")[1].split("\n## ")[0].splitlines():
        cells = [re.findall(r"`([^`]+)`", cell) for cell in row.split("|")[1:3]]
        if cells and any(fnmatchcase(module, name) for name in cells[0]):
            patterns += cells[1]
    return patterns


def is_left_out(item, patterns):
    """A constructor is left out with its type, by its own name, or as `Type(Constructor)`."""
    names = [item, *re.findall(r"[^()]+", item)]
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


def library_words():
    """Every name that the library could possibly export, and more."""
    sources = [*(ROOT / "library").rglob("*.core"), *(ROOT / "library").rglob("*.inc"),
               ROOT / "core" / "primops.def"]
    text = "".join(path.read_text() for path in sources if path.stem != "UnicodeTables")
    return set(re.findall(r"\b[A-Za-z][A-Za-z0-9_']*#*", text)) - KEYWORDS


class Exports(CorecTest):
    def check(self, source):
        self.write("Check.core", HEADER + source)
        self.corec("-O0", "--emit=core", "Check.core", "-o", "/dev/null")

    def test_modules(self):
        words = library_words()
        for path in LISTS:
            module, items = path.stem, path.read_text().split()
            patterns = left_out(module)
            kept = [item for item in items if not is_left_out(item, patterns)]
            # A name that the module exports and this one defines too is ambiguous.
            others = sorted(words - {name for item in kept for name in re.findall(r"[^()]+", item)})
            types = [name for name in others if name[0].isupper()]
            values = [name for name in others if name[0].islower()]
            with self.subTest(module):
                self.check(
                    f"module Check ({', '.join(types + values)}) where\n"
                    f"import qualified {module} as Expected ({', '.join(kept)})\n"
                    f"import {module}\n"
                    + "".join(f"data {name}\n" for name in types)
                    + "".join(f"{name} = ()\n" for name in values)
                )
