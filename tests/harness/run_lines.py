"""Tests that carry their own shell commands, in lines that say RUN:."""

from __future__ import annotations

import re
import shlex
from pathlib import Path

from .tools import require, run, test_environment

RUN_LINE = re.compile(r"^(?:--|//|#|;|>|\s)*RUN:(.*)$", re.MULTILINE)


def commands_in(path: Path) -> list[str]:
    """Returns the commands, with each line that ends in a backslash joined to the next."""
    lines = RUN_LINE.findall(path.read_text(encoding="utf-8", errors="replace"))
    return "\n".join(line.strip() for line in lines).replace("\\\n", " ").splitlines()


def check_run_lines(path: Path, corec: Path, scratch: Path) -> None:
    places = {"%s": path, "%S": path.parent, "%t": scratch / "out", "%%": "%"}
    for line in commands_in(path):
        command = re.sub("%[sSt%]", lambda match: shlex.quote(str(places[match[0]])), line)
        ran = run(["bash", "-e", "-o", "pipefail", "-c", command], scratch, test_environment(corec))
        output = ran.stdout.decode(errors="replace")[-2000:] + ran.stderr[:6000]
        require(ran.status == 0, f"{command}\nended with {ran.status}:\n{output}")
