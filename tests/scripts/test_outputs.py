"""Output files appear whole or not at all, replace no input, and are the same each time."""

import os
import resource
import signal
import subprocess
import sys
import time

from support import COREC, FACT, ROOT, CorecTest


class Outputs(CorecTest):
    def setUp(self):
        super().setUp()
        self.source = self.write("fact.core", FACT)

    def test_an_input_is_never_overwritten(self):
        self.write("bare", FACT)
        self.write("helper.o", "object")
        self.write("other.c", "int other;")
        self.write("Seven.hs", "module Seven where\nseven :: Int\nseven = 7\n")
        self.write("Names.core", "module Names where\ntype Number = Int\n")
        self.write("main.core", "import Seven\nimport Names\nmain = print (seven :: Number)\n")
        (self.folder / "soft").symlink_to("fact.core")
        os.link(self.source, self.folder / "hard")
        before = {name: (self.folder / name).read_bytes() for name in self.files()}
        for arguments in [
            ["fact.core", "-o", "fact.core"],
            ["fact.core", "--emit=core", "-o", self.source],
            ["fact.core", "-o", "soft"],
            ["fact.core", "-o", "hard"],
            ["bare"],
            ["fact.core", "helper.o", "-o", "helper.o"],
            ["fact.core", "-o", "other.c"],
            ["main.core", "--emit=core", "-o", "Seven.hs"],
            ["main.core", "--emit=core", "-o", "Names.core"],
        ]:
            with self.subTest(arguments):
                self.assertIn("would overwrite", self.corec(*arguments, status=2).stderr)
        self.assertEqual({name: (self.folder / name).read_bytes() for name in self.files()}, before)

    def test_a_failure_keeps_the_old_output(self):
        old = self.write("fact", "old")
        self.assertIn("linking failed", self.corec("fact.core", "-lnope", status=1).stderr)

        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        result = self.corec("fact.core", "-S", "-o", "fact", preexec_fn=limit_file_size, status=1)
        self.assertIn("cannot write 'fact': File too large", result.stderr)
        self.assertEqual((old.read_text(), self.files()), ("old", ["fact", "fact.core"]))

    def test_a_place_that_cannot_be_written_is_named(self):
        for output, reason in [("no/fact", "No such file"), (".", "Is a directory")]:
            result = self.corec("fact.core", "-c", "-o", output, status=1)
            self.assertIn(f"cannot write '{output}': {reason}", result.stderr)
        result = self.corec("fact.core", env={"TMPDIR": "nowhere"}, status=1)
        self.assertIn("set TMPDIR", result.stderr)

    def test_a_pipe_and_a_link_stay_what_they_are(self):
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen(["cat", "pipe"], cwd=self.folder, stdout=subprocess.PIPE) as reader:
            self.corec("fact.core", "--emit=core", "-o", "pipe")
            piped = reader.stdout.read()
        target = self.write("target", "old")
        (self.folder / "link").symlink_to("target")
        self.corec("fact.core", "--emit=core", "-o", "link")
        self.assertIn(b"$wfact", piped)
        self.assertEqual(target.read_bytes(), piped)

    def test_an_open_file_and_a_dangling_link_are_written_through(self):
        expected = self.corec("fact.core", "--emit=core").stdout
        log = self.write("log", "before\n")
        for name in ("/dev/stderr", "/dev/fd/2"):
            with open(log, "a") as appended:
                self.corec("fact.core", "--emit=core", "-o", name, stderr=appended)
        self.assertEqual(log.read_text(), "before\n" + 2 * expected)
        (self.folder / "sub").mkdir()
        (self.folder / "sub" / "link").symlink_to("../new")
        self.corec("fact.core", "--emit=core", "-o", "sub/link")
        self.assertTrue((self.folder / "sub" / "link").is_symlink())
        self.assertEqual((self.folder / "new").read_text(), expected)
        (self.folder / "loop").symlink_to("loop")
        self.assertIn("symbolic links", self.corec("fact.core", "-o", "loop", status=1).stderr)

    def test_a_report_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "w") as full:
            result = self.corec("fact.core", "--explain", stdout=full, status=1)
            self.assertIn("standard output: No space left", result.stderr)
            self.corec("fact.core", "--dump-after=all", stderr=full, status=1)
        self.assertEqual(self.files(), ["fact.core"])

    def test_permissions_follow_the_umask(self):
        self.corec("fact.core", umask=0o027)
        self.corec("fact.core", "-c", umask=0o027)
        modes = [(self.folder / name).stat().st_mode & 0o777 for name in ("fact", "fact.o")]
        self.assertEqual(modes, [0o750, 0o640])

    def test_odd_names_reach_no_shell(self):
        for stem in ["two words", "-dash", "@list", "a;$(touch b)'\"\\", "größe"]:
            with self.subTest(stem):
                source = self.write(f"{stem}.core", FACT)
                self.corec("--", source.name)
                self.assertEqual(self.execute(f"./{stem}", "5").stdout, "120\n")
                source.unlink()
                (self.folder / stem).unlink()
                self.assertEqual(self.files(), ["fact.core"])

    def test_parallel_runs_do_not_collide_and_give_the_same_bytes(self):
        source = ROOT / "tests" / "programs" / "language" / "records.core"
        commands = [[COREC, source, "-o", name] for name in ("one", "one", "two")]
        children = [subprocess.Popen(command, cwd=self.folder) for command in commands]
        self.assertEqual([child.wait() for child in children], [0, 0, 0])
        self.assertEqual(self.files(), ["fact.core", "one", "two"])
        self.assertEqual((self.folder / "one").read_bytes(), (self.folder / "two").read_bytes())

    def test_a_missing_c_compiler_is_named(self):
        result = self.corec("fact.core", env={"PATH": str(self.folder)}, status=1)
        self.assertRegex(result.stderr, r"\Acorec: error: cannot find 'cc'; .*install.*\n\Z")
        self.assertEqual(self.files(), ["fact.core"])

    def signal_while_linking(self, number):
        """Links with a stand-in that waits, and signals corec once that has started."""
        self.write("slow.py", "import time\nopen('started', 'w')\ntime.sleep(300)\n")
        environment = {"COREC_CC": f"'{sys.executable}' slow.py", "TMPDIR": str(self.folder)}
        with subprocess.Popen(
            [COREC, "fact.core"], cwd=self.folder, env={**os.environ, **environment},
            stderr=subprocess.PIPE, text=True,
        ) as child:
            while not (self.folder / "started").exists():
                self.assertIsNone(child.poll())
                time.sleep(0.02)
            child.send_signal(number)
            errors = child.communicate(timeout=100)[1]  # Ends only when the stand-in has too.
        self.assertEqual(self.files(), ["fact.core", "slow.py", "started"])
        return child.returncode, errors

    def test_an_interrupt_leaves_nothing_behind(self):
        self.assertEqual(self.signal_while_linking(signal.SIGTERM), (-signal.SIGTERM, ""))

    def test_a_crash_is_an_internal_error_that_names_the_stage(self):
        os.mkfifo(self.folder / "waits.core")
        with subprocess.Popen(
            [COREC, "waits.core"], cwd=self.folder, stderr=subprocess.PIPE, text=True
        ) as child, open(self.folder / "waits.core", "w"):
            child.send_signal(signal.SIGABRT)
            errors = child.communicate(timeout=100)[1]
        self.assertEqual(child.returncode, 70)
        self.assertRegex(errors, "corec: internal error in .+: aborted")
