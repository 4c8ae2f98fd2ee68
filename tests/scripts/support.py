"""A base for the scripted tests: a scratch folder, and short ways to run corec in it."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
COREC = Path(os.environ.get("COREC", ROOT / "build" / "corec")).resolve()
FACT = "fact :: Int -> Int\nfact 0 = 1\nfact n = n * fact (n-1)\n"

Result = subprocess.CompletedProcess

# Marks a test or a class of them that takes many seconds.
slow = unittest.skipIf(os.environ.get("COREC_TEST_QUICK"), "scripts/test --all runs it")


class CorecTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="corec-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name: str, contents: str | bytes) -> Path:
        """Makes a file in the scratch folder."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def files(self) -> list[str]:
        """Names all that the scratch folder holds."""
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))

    def execute(
        self, *command: str | Path, status: int | None = 0, env: dict[str, str] | None = None,
        **options: Any,
    ) -> Result:
        """Runs a command in the scratch folder with `env` added, and checks its exit status."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        result = subprocess.run(
            command, env={**os.environ, **(env or {})}, encoding="utf-8", errors="replace",
            **{**defaults, "timeout": 300, **options},
        )
        if status is not None:
            self.assertEqual(result.returncode, status, f"{command}\n{result.stderr}")
        return result

    def corec(self, *arguments: str | Path, **options: Any) -> Result:
        """As `execute`, for the compiler."""
        return self.execute(COREC, *arguments, **options)
