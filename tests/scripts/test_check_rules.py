"""`corec check-rules` on the library's rules, and on files that are out of the ordinary."""

import re
import unittest

from support import ROOT, CorecTest

# Rules that are false as they stand, and why each is right where it fires.
EXCUSED = {
    "array/int-offset": "the count is always the size of the range",
    "fuse/count-up": "countUp is only used at whole numbers",
    "realToFrac/Double-Double": "like GHC's, it keeps -0.0, NaN and the infinities",
    "realToFrac/Double-Float": "likewise",
    "realToFrac/Float-Double": "likewise",
    "realToFrac/Float-Float": "likewise",
}
VERDICT = re.compile(r'^\S+: rule "(.*?)" (passed|is false|differs|was not tested)', re.MULTILINE)
UNSOUND = """
double, half :: Int -> Int
double x = x * 2
half x = x `div` 2
{-# RULES "double/half" forall x. double (half x) = x #-}
"""


class Library(CorecTest):
    def test_its_rules_hold(self):
        verdicts = []
        for path in sorted((ROOT / "library").rglob("*.core")):
            if re.search(r"^\{-# RULES", path.read_text("utf-8"), re.MULTILINE):
                report = self.corec("check-rules", path, status=None)
                found = VERDICT.findall(report.stdout)
                self.assertTrue(found, report.stderr)
                wrong = [name for name, verdict in found
                         if verdict in ("is false", "differs") and name not in EXCUSED]
                self.assertEqual(wrong, [], report.stdout)
                verdicts += [verdict for _, verdict in found]
        self.assertGreater(verdicts.count("passed"), 0.7 * len(verdicts))


class Files(CorecTest):
    def test_a_false_rule_fails_with_its_smallest_counterexample_and_leaves_no_file(self):
        self.write("unsound.core", UNSOUND)
        report = self.corec("check-rules", "unsound.core", status=1).stdout
        self.assertIn('unsound.core:5:11: rule "double/half" is false\n    x = 1\n', report)
        self.assertEqual(self.files(), ["unsound.core"])

    def test_a_type_that_another_module_keeps_abstract_is_left_alone(self):
        self.write("Even.core", "module Even (Even, half) where\ndata Even = Even Int\n"
                   "half (Even n) = n `div` 2\n" '{-# RULES "theirs" forall e. half e = 0 #-}\n')
        self.write("use.core", "import Even\nsmall :: Even -> Bool\nsmall e = half e < 0\n"
                   '{-# RULES "mine" forall e. small e = False #-}\n')
        report = self.corec("check-rules", "use.core").stdout
        self.assertEqual(VERDICT.findall(report), [("mine", "was not tested")])
        self.assertIn("'Even'", report)

    def test_a_file_without_rules_or_with_errors(self):
        self.write("none.core", "main = print 1\n")
        self.assertEqual(self.corec("check-rules", "none.core").stdout, "0 rules\n")
        self.write("bad.core", UNSOUND + "wrong = double 'x'\n")
        result = self.corec("check-rules", "bad.core", status=1)
        self.assertIn("bad.core:6:", result.stderr)
        self.assertEqual(result.stdout, "")


if __name__ == "__main__":
    unittest.main()
