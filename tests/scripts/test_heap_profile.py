"""--profile-heap: what it blames, and its chart."""

import re
from xml.etree import ElementTree

from support import CorecTest

PROGRAM = """import Data.Array
import Data.IORef
import System.Environment
data Tally = Tally { seen :: !Int, worst :: Integer }
record :: Int -> Tally -> Tally
record n tally = Tally (seen tally + 1) (lcm (toInteger n) (worst tally) `mod` 1000003)
main :: IO ()
main = do
  [size, slots] <- map read <$> getArgs
  tally <- newIORef (Tally 0 1)
  let table = listArray (0, slots) (repeat size)
  mapM_ (modifyIORef' tally . record) [1 .. table ! (size `mod` 2)]
  readIORef tally >>= print . worst
  print (table ! slots)
"""

ROW = re.compile(r"^ +(\d+) +[\d.]+% +\d+  (.*)\n((?: +held by .*\n)*)", re.MULTILINE)


class HeapProfile(CorecTest):
    def first_row(self, size, slots, **options):
        """Returns the bytes, the name and the holders of the largest row."""
        row = ROW.search(self.execute("./leak", str(size), str(slots), **options).stderr)
        return int(row[1]), row[2], re.findall("held by (.*)", row[3])

    def test_the_largest_row_and_its_holders(self):
        self.corec("--profile-heap=chart.svg", self.write("a&b.core", PROGRAM), "-o", "leak")
        for size in 2000, 500000:
            size_found, name, holders = self.first_row(size, 1)
            self.assertEqual(name, f"thunk at {self.folder}/a&b.core:6")
            self.assertAlmostEqual(size_found / size, 24, delta=9)
            self.assertRegex(" ".join(holders), r"^Tally at \S*:6 MutVar# at \S*:10 the stack$")

        chart = ElementTree.parse(self.folder / "chart.svg").getroot()
        self.assertIn(name, [label.text for label in chart.findall("{*}text")])
        self.assertGreater(chart.findall("{*}path")[-1].get("d").count("L"), 20)

        size_found, name, _ = self.first_row(2, 10**6)
        self.assertRegex(name, r"^Array# at \S*:11$")
        self.assertAlmostEqual(size_found, 8 * 10**6, delta=100)

        _, name, _ = self.first_row(10**7, 1, env={"COREC_MAX_HEAP": "8M"}, status=2)
        self.assertRegex(name, r"^thunk at \S*:6$")

        (self.folder / "chart.svg").unlink()
        (self.folder / "chart.svg").mkdir()
        self.assertIn("chart.svg: Is a directory", self.execute("./leak", "2000", "1").stderr)

    def test_a_census_leaves_the_heap_sound(self):
        source = self.write("leak.core", PROGRAM)
        self.corec("--profile-heap", "--debug-runtime", source, "-o", "leak")
        self.assertEqual(self.execute("./leak", "3", "9000").stdout, "6\n3\n")
        self.assertRegex(self.first_row(20000, 1)[1], r"leak.core:6$")

    def test_nested_appends_cost_what_they_do_without_the_profile(self):
        source = self.write(
            "text.core", 'main = print (length (foldl (\\t i -> t ++ show i) "" [1 .. 3000]))\n'
        )
        self.corec("--profile-heap", source, "-o", "text")
        report = self.execute("./text", env={"COREC_STATS": "1"}).stderr
        self.assertLess(int(re.search(r"(\d+) bytes allocated", report)[1]), 10**7)
