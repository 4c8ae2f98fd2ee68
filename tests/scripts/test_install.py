"""An installation, which must work wherever it is moved, and the Debian package."""

import shutil
import unittest

from support import COREC, FACT, ROOT, CorecTest, slow

BUILD = COREC.parent
PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(demo C)
find_package(corec REQUIRED)
corec_add_executable(answer Main.hs OPTIONS -O0 -cpp -DEXTRA=1)
corec_add_executable(host factorial.core main.c)
"""


class Install(CorecTest):
    def test_a_moved_installation_uses_its_own_files_through_a_link(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "second place")
        (self.folder / "link").symlink_to(prefix / "bin" / "corec")
        self.write("fact.core", FACT)
        self.assertTrue((prefix / "share" / "man" / "man1" / "corec.1").is_file())
        self.assertEqual([path for path in prefix.rglob("*") if path.is_symlink()], [])

        linked = self.execute("./link", "-v", "fact.core")
        self.assertIn(f"{prefix}/lib/corec/libcorec_runtime.a", linked.stderr)
        self.assertEqual(self.execute("./fact", "20").stdout, "2432902008176640000\n")
        self.execute("./link", "bench", "--runs=1", "fact.core", "--", "5")

        # Part of Data.ByteString.Char8 is in a file that it includes.
        self.write("fails.hs", "import qualified Data.ByteString.Char8 as B\n"
                   "main = B.getLine >>= print . foldr1 (+) . map (read . B.unpack) . B.words\n")
        debugged = self.execute("./link", "-O0", "-g", "--emit=llvm", "fails.hs", "-o-").stdout
        self.assertIn(f'"{prefix}/lib/corec/library/Data/ByteString/Char8.inc"', debugged)
        for flags in ("-O0 -c", "-O0 --emit=core", "-O0 --emit=llvm", "-O2 --profile-alloc"):
            made = []
            for compiler in (COREC, "./link"):
                self.execute(compiler, *flags.split(), "fails.hs", "-o", "made")
                made.append((self.folder / "made").read_bytes())
            self.assertTrue(made[0] == made[1], f"with {flags}, the bytes depend on the place")

        shutil.rmtree(prefix / "lib" / "corec" / "library")
        self.assertIn("library' is missing", self.execute("./link", "fact.core", status=1).stderr)

    @unittest.skipUnless(shutil.which("pkg-config"), "pkg-config is not installed")
    def test_pkg_config_and_cmake_find_a_moved_installation(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "second")
        shutil.copytree(ROOT / "examples" / "from-c", self.folder, dirs_exist_ok=True)
        self.corec("-c", "factorial.core")
        libraries = self.execute("pkg-config", "--libs", "corec",
                                 env={"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}).stdout
        self.execute("cc", "main.c", "factorial.o", *libraries.split())
        self.assertIn("5! = 120", self.execute("./a.out").stdout)
        (self.folder / "factorial.h").unlink()

        self.write("CMakeLists.txt", PROJECT)
        self.write("Main.hs", "import Answer\nmain = print (answer + EXTRA)\n")
        self.write("Answer.hs", "module Answer where\nanswer = 41 :: Int\n")
        self.execute("cmake", "-S.", "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.execute("cmake", "--build", "build")
        self.assertIn("5! = 120", self.execute("build/host").stdout)
        self.assertEqual(self.execute("build/answer").stdout, "42\n")
        self.assertNotIn("with corec", self.execute("cmake", "--build", "build").stdout)
        self.write("Answer.hs", "module Answer where\nanswer = 6 :: Int\n")
        self.execute("cmake", "--build", "build")
        self.assertEqual(self.execute("build/answer").stdout, "7\n")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
    @slow
    def test_the_package_works_and_names_its_dependencies(self):
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "made")
        [package] = (self.folder / "made").glob("corec_*.deb")
        depends = self.execute("dpkg-deb", "--field", package, "Depends").stdout
        for needed in ("libc6", "libgmp-dev", "gcc"):
            self.assertIn(needed, depends)
        self.execute("dpkg-deb", "--extract", package, "root")
        example = "root/usr/share/doc/corec/examples/fact.core"
        self.assertEqual(self.execute("root/usr/bin/corec", "run", example, "5").stdout, "120\n")
