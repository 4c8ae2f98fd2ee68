"""The whole library has valid types, and large programs give Core in proportion to their size."""

import unittest

from support import ROOT, CorecTest


def functions(count):
    lines = ["f0 x = x"] + [f"f{i} x = f{i - 1} (x + {i})" for i in range(1, count)]
    return "\n".join(lines + [f"main = print (f{count - 1} 0)"])


def constant_list(count):
    return f"main = print (sum {list(range(count))})"


def computed_list(count):
    return "f x = [" + ", ".join(f"x + {i}" for i in range(count)) + "]\nmain = print (f 1)"


def overlapping_rows(count):
    """Each row tests two columns of its own, which makes a decision tree exponential."""
    def row(index):
        patterns = ["True" if column // 2 == index else "_" for column in range(2 * count)]
        return f"f {' '.join(patterns[0::2] + patterns[1::2])} = {index}"
    return "\n".join([row(i) for i in range(count)] + [f"main = print (f {'True ' * 2 * count})"])


class Desugaring(CorecTest):
    def core_of(self, source, *flags):
        path = self.write("main.core", source + "\n")
        return self.corec("-O0", "--lint", "--emit=core", *flags, path).stdout

    def test_every_library_definition_checks(self):
        library = ROOT / "library"
        modules = [".".join(path.relative_to(library).with_suffix("").parts)
                   for path in sorted(library.rglob("*.core"))]
        imports = "".join(f"import qualified {module}\n" for module in modules)
        core = self.core_of(imports + "main = Prelude.return ()", "--check-library")
        self.assertTrue("permutations" in core)

    def test_unused_library_definitions_are_left_out(self):
        self.assertNotIn("permutations", self.core_of("import Data.List\nmain = return ()"))

    def test_core_grows_with_the_source(self):
        for shape in (functions, constant_list, computed_list):
            with self.subTest(shape.__name__):
                small, large = (len(self.core_of(shape(count))) for count in (300, 3000))
                self.assertLess(large, 12 * small)

    def test_types_that_double_are_not_spelt_out(self):
        pairs = "".join(f"a{i + 1} = (a{i}, a{i})\n" for i in range(60))
        core = self.core_of(f"a0 = 'x'\n{pairs}main = a60 `seq` print 1", "--only", "a0")
        self.assertIn("a0 :: Char", core)

    def test_rows_are_not_copied(self):
        core = self.core_of(overlapping_rows(40), "--only", "f")
        self.assertLessEqual(core.count("case "), 2 * 40)


if __name__ == "__main__":
    unittest.main()
