"""A very long function is cut into pieces, and still does the same."""

from support import COREC, CorecTest


class Outline(CorecTest):
    def program(self, count):
        lines = [f"  if odd (n + {i}) then print (n + {i}) else return ()" for i in range(count)]
        head = "import System.Environment\nmain = do\n  n <- length <$> getArgs\n"
        self.write("long.core", head + "\n".join(lines) + "\n")

    def pieces(self):
        core = self.execute(COREC, "--lint", "--emit=core", "--only", "main", "long.core").stdout
        return sum(" :: " in line and not line.startswith(" ") for line in core.splitlines())

    def test_a_long_block_is_cut(self):
        self.program(600)
        self.assertGreater(self.pieces(), 2)
        printed = self.execute(COREC, "run", "--lint", "long.core").stdout
        self.assertEqual(printed.split(), [str(i) for i in range(1, 600, 2)])

    def test_a_short_block_is_left_whole(self):
        self.program(50)
        self.assertEqual(self.pieces(), 1)
