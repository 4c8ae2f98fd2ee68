#!/usr/bin/env python3
"""Runs corec's tests: all of them, or those under the given paths. See tests/README.md."""

from __future__ import annotations

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.dont_write_bytecode = True
from harness.programs import MODES, check_program  # noqa: E402
from harness.run_lines import check_run_lines, commands_in  # noqa: E402
from harness.tools import (  # noqa: E402
    ROOT, Failure, Skipped, default_corec, require, run, test_environment,
)

SUITES = [ROOT / "tests", ROOT / "examples", ROOT / "bench"]
SUFFIXES = {".core", ".hs", ".lhs", ".test"}
SKIPPED_STATUS = 77
SCRIPT_TIME_LIMIT = 900
QUICK = os.environ.get("COREC_TEST_QUICK", "")


def is_program(path: Path) -> bool:
    """Among the programs only a module, whose name is capitalised, may lack an expected output."""
    among_programs = ROOT / "tests" / "programs" in path.parents and not path.name[0].isupper()
    return path.with_suffix(".stdout").exists() or (among_programs and not commands_in(path))


def is_test(path: Path) -> bool:
    if "Inputs" in path.parts or not path.is_file():
        return False
    if path.suffix == ".py":
        return path.name.startswith("test_")
    return path.suffix in SUFFIXES and bool(commands_in(path) or is_program(path))


def find_tests(paths: list[Path]) -> list[Path]:
    files = [file for path in paths for file in [path, *sorted(path.rglob("*"))]]
    return [file for file in files if is_test(file)]


def check_script(path: Path, corec: Path, scratch: Path) -> None:
    environment = test_environment(corec)
    environment["COREC_TEST_QUICK"] = QUICK
    environment["PYTHONPATH"] = os.pathsep.join([str(path.parent), str(ROOT / "tests")])
    command = [sys.executable, "-S", "-m", "unittest", path.stem]
    ran = run(command, scratch, environment, time_limit=SCRIPT_TIME_LIMIT)
    require(ran.status == 0, ran.stdout.decode(errors="replace") + ran.stderr)
    count = re.findall(r"^Ran (\d+) test", ran.stderr, re.MULTILINE)[-1]
    if re.search(rf"^OK \(skipped={count}\)$", ran.stderr, re.MULTILINE):
        raise Skipped("each of its tests skipped itself")
    require(count != "0", "the script holds no test")


def check(path: Path, options: argparse.Namespace) -> Failure | Skipped | None:
    with tempfile.TemporaryDirectory(prefix="corec-test-") as name:
        scratch = Path(name)
        try:
            if path.suffix == ".py":
                check_script(path, options.corec, scratch)
                return None
            check_run_lines(path, options.corec, scratch)
            if is_program(path):
                check_program(path, options.corec, scratch, options.modes)
        except (Failure, Skipped) as verdict:
            return verdict
    return None


def check_all(tests: list[Path], options: argparse.Namespace) -> Iterator[Failure | Skipped | None]:
    if len(tests) == 1:  # As CTest asks for them. Loading the pool takes longer than many a test.
        yield check(tests[0], options)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(options.jobs) as pool:
        yield from pool.map(lambda test: check(test, options), tests)


def mode_list(text: str) -> list[str]:
    if not set(text.split(",")) <= set(MODES):
        raise argparse.ArgumentTypeError(f"the modes are {', '.join(MODES)}")
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    def absolute(text: str) -> Path:
        if not Path(text).exists():
            raise argparse.ArgumentTypeError(f"{text} does not exist")
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=absolute, default=SUITES)
    parser.add_argument("--corec", type=lambda text: Path(text).resolve(), default=default_corec())
    parser.add_argument(
        "--modes", type=mode_list,
        default=os.environ.get("COREC_TEST_MODES", "O2" if QUICK else ",".join(MODES)),
        help="how to build the programs (default: %(default)s)",
    )
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--list", action="store_true", help="name the tests, and run none")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    tests = find_tests(options.paths)
    if options.list:
        print("\n".join(os.path.relpath(test, ROOT) for test in tests))
        return 0
    if not options.corec.exists():
        sys.exit(f"{options.corec} does not exist; build it, or pass --corec")

    failed = skipped = 0
    for test, verdict in zip(tests, check_all(tests, options)):
        failed += isinstance(verdict, Failure)
        skipped += isinstance(verdict, Skipped)
        if verdict:
            word = "FAIL" if isinstance(verdict, Failure) else "SKIP"
            print(f"{word} {os.path.relpath(test, ROOT)}: {verdict}", flush=True)
    print(f"{len(tests) - failed - skipped} passed, {failed} failed, {skipped} skipped")
    if failed or not tests:
        return 1
    return SKIPPED_STATUS if skipped == len(tests) else 0


if __name__ == "__main__":
    sys.exit(main())
