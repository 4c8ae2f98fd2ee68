"""Runs the commands in docs/tutorial.md, and checks that they print what it shows."""

import os
import re
import shutil
import unittest

from support import COREC, ROOT, CorecTest

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
TEMPORARY = re.compile(r"\b(?:t|r|[a-z]+_\d+)\b|[%#]\d+")
MEASUREMENT = re.compile(r"(?<![:\d])[\d.]+(?: ?(?:[kMG]?B|ms|s)\b)?|[█▉▊▋▌▍▎▏]+| ±\s*")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", TUTORIAL, re.MULTILINE | re.DOTALL)


def essence(text, command):
    """Leaves out spacing, the names of temporaries and, where it is printed, what was measured."""
    if "bench" in command or "COREC_STATS" in command or "--profile" in command:
        text = MEASUREMENT.sub(" ", text)
    text = re.sub(r"0x[0-9a-f]+", "0x", text)
    return " ".join(TEMPORARY.sub("_", text).split())


class Tutorial(CorecTest):
    def test_source_listings(self):
        examples = [path.read_text() for path in (ROOT / "examples").glob("*.core")]
        self.assertTrue(blocks("haskell"))
        for listing in blocks("haskell"):
            self.assertTrue(any(listing.strip() in example for example in examples), listing)

    def test_commands(self):
        for name in ["fact.core", "mean.core"]:
            shutil.copy(ROOT / "examples" / name, self.folder)
        path = {"PATH": f"{COREC.parent}{os.pathsep}{os.environ['PATH']}"}
        session = "".join(blocks("console"))
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
        self.assertTrue(steps)
        for command, shown in steps:
            with self.subTest(command):
                if command.startswith("gdb") and not shutil.which("gdb"):
                    self.skipTest("needs gdb")
                result = self.execute("bash", "-c", f"{{ {command}; }} 2>&1", env=path, status=None)
                parts = [re.escape(essence(part, command)) for part in shown.split("...\n")]
                self.assertRegex(essence(result.stdout, command), f"^{'.*'.join(parts)}$")

    def test_the_leak_is_real_and_the_bang_mends_it(self):
        source = (ROOT / "examples" / "mean.core").read_text()
        for text, leaks in [(source, True), (source.replace("go 0 total", "go 0 !total"), False)]:
            self.corec(self.write("mean.core", text))
            report = self.execute("./mean", "7", "300000", env={"COREC_STATS": "json"}).stderr
            allocated = int(re.search(r'"allocated_bytes": *(\d+)', report)[1])
            self.assertEqual(allocated > 100000, leaks, allocated)
            self.corec(self.write("mean.core", text + "{-# NOALLOC mean #-}\n"), status=int(leaks))


if __name__ == "__main__":
    unittest.main()
