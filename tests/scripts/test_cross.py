"""--target=aarch64-linux-gnu: some of the programs, run under qemu-user.

They are chosen for what depends on the machine: calls, the collector, exceptions and C. None
has a large Integer, since Debian has no cross package of GMP.
"""

import os
import re
import shutil
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import FACT, ROOT, CorecTest, slow

TARGET = "--target=aarch64-linux-gnu"
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
PROGRAMS = """
exceptions/deep_throw_with_collection exceptions/writes_before_throw
exceptions/thunk_throws_again explicit/literals machine/constant_divisors machine/mutable_arrays
machine/tail_evaluation machine/wide_calls runtime/ccall_from_deep_and_tail_frames
runtime/exit_code_from_depth runtime/large_objects
runtime/tail_mutual_arities runtime/unknown_calls_unboxed
""".split()


class AnyTarget(CorecTest):
    def test_an_object_needs_no_cross_compiler_and_linking_names_it(self) -> None:
        self.write("fact.core", FACT)
        bare = {"PATH": str(self.folder), "XDG_CACHE_HOME": str(self.folder)}
        self.corec(TARGET, "-c", "fact.core", env=bare)
        self.assertEqual((self.folder / "fact.o").read_bytes()[18], 183)  # EM_AARCH64
        if os.uname().machine != "aarch64":
            errors = self.corec(TARGET, "fact.core", env=bare, status=1).stderr
            self.assertIn("cannot find 'aarch64-linux-gnu-gcc'", errors)


@unittest.skipUnless(shutil.which("aarch64-linux-gnu-gcc") and shutil.which(QEMU[0]),
                     "needs gcc-aarch64-linux-gnu and qemu-user")
@slow
class UnderQemu(CorecTest):
    @classmethod
    def setUpClass(cls) -> None:
        cache = tempfile.TemporaryDirectory(prefix="corec-cache-")
        cls.addClassCleanup(cache.cleanup)
        cls.environment = {"XDG_CACHE_HOME": cache.name}

    def check(self, name: str) -> None:
        path = ROOT / "tests" / "programs" / f"{name}.core"
        directives = dict(re.findall(r"(?m)^-- (args|exit): (.*)", path.read_text("utf-8")))
        self.corec(TARGET, path, env=self.environment)
        result = self.execute(*QEMU, path.stem, *directives.get("args", "").split(),
                              status=int(directives.get("exit", 0)))
        self.assertEqual(result.stdout, path.with_suffix(".stdout").read_text("utf-8"), name)

    def test_c_files_static_linking_and_the_cached_runtime(self) -> None:
        self.write("main.hs", "foreign import ccall bits :: Int\n"
                   "#if aarch64_HOST_ARCH\nmain = print (bits * 2)\n#endif\n")
        self.write("bits.c", "long bits(void) { return (char)-1; }\n")
        runtime = Path(self.corec(TARGET, "--print-runtime", env=self.environment).stdout.strip())
        built = runtime.stat().st_mtime_ns
        self.corec(TARGET, "-cpp", "-static", "main.hs", "bits.c", env=self.environment)
        self.assertEqual(self.execute(QEMU[0], "./main").stdout, "510\n")
        self.assertEqual(runtime.stat().st_mtime_ns, built)

    def test_programs(self) -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(self.check, PROGRAMS))


if __name__ == "__main__":
    unittest.main()
