"""The compiler under test, and running commands with a time limit."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TIME_LIMIT = 300
SANITIZER_STATUS = 99  # The default, 1, would pass for a rejected program.


class Failure(Exception):
    """A test did not pass."""


class Skipped(Exception):
    """A test cannot run here."""


class Outcome(NamedTuple):
    status: int
    stdout: bytes
    stderr: str


class Usage(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Failure(problem)


def default_corec() -> Path:
    return Path(os.environ.get("COREC", ROOT / "build" / "corec")).resolve()


def test_environment(corec: Path) -> dict[str, str]:
    """Puts `not`, corec and LLVM's tools on the PATH, and drops settings that change results."""
    folders = [Path(__file__).parent / "bin", corec.parent, corec.parent / "llvm-tools"]
    kept = {name: value for name, value in os.environ.items() if not name.startswith("COREC_")}
    return {
        **kept,
        "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
        "COREC": str(corec),
        "LC_ALL": "C.UTF-8",
        "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:detect_leaks=0",
        "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def run(
    command: Sequence[str | Path],
    folder: Path,
    environment: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    time_limit: float = TIME_LIMIT,
) -> Outcome:
    """Runs a command to its end. Past the time limit it is killed with all that it started."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe,
        start_new_session=True,
    ) as child:
        try:
            stdout, stderr = child.communicate(stdin, time_limit)
        except subprocess.TimeoutExpired:
            raise Failure(f"{command[0]} still ran after {time_limit} seconds") from None
        finally:
            if child.returncode is None:
                os.killpg(child.pid, signal.SIGKILL)
    return Outcome(child.wait(), stdout, stderr.decode(errors="replace"))


def run_measured(
    corec: Path,
    command: Sequence[str | Path],
    folder: Path,
    environment: Mapping[str, str] | None = None,
    stdin: bytes = b"",
) -> tuple[Outcome, Usage]:
    """As `run`, through the `measure` in corec's build tree."""
    report = folder / "usage"
    measure = corec.parent / "lib" / "corec" / "measure"
    outcome = run([measure, report, *command], folder, environment, stdin)
    require(outcome.status == 0, f"{command[0]} could not be measured: {outcome.stderr}")
    status, cpu, wall, peak = report.read_text().split()
    report.unlink()
    outcome = outcome._replace(status=os.waitstatus_to_exitcode(int(status)))
    return outcome, Usage(float(cpu), float(wall), int(peak))
