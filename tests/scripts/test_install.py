"""An installation, which must work wherever it is moved, and the Debian package."""

import shutil
import unittest

from support import COREC, FACT, CorecTest

BUILD = COREC.parent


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

        shutil.rmtree(prefix / "lib" / "corec" / "library")
        self.assertIn("library' is missing", self.execute("./link", "fact.core", status=1).stderr)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
    def test_the_package_works_and_names_its_dependencies(self):
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "made")
        [package] = (self.folder / "made").glob("corec_*.deb")
        depends = self.execute("dpkg-deb", "--field", package, "Depends").stdout
        for needed in ("libllvm", "libgmp-dev", "gcc"):
            self.assertIn(needed, depends)
        self.execute("dpkg-deb", "--extract", package, "root")
        example = "root/usr/share/doc/corec/examples/fact.core"
        self.assertEqual(self.execute("root/usr/bin/corec", "run", example, "5").stdout, "120\n")
