"""A program among other processes: signals, terminals, pipes, descriptors, and a C host."""

import os
import pty
import resource
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

from support import CorecTest

PROGRAM = """\
import Control.Exception
import Control.Monad
import qualified Data.ByteString.Char8 as B
import Foreign.C
import System.Environment
import System.IO
import System.IO.Error

foreign import ccall "system" system :: CString -> IO CInt

main = getArgs >>= \\[name] -> case name of
  "compute" -> do
    putStrLn "result"
    openFile "log" WriteMode >>= \\h -> hPutStr h "logged" >> hPutStr stderr "!" >> spin 1 h
  "write" -> hPutStr stderr "!" >> mapM_ print [1 :: Int ..]
  "key" -> do
    hSetEcho stdin False >> hSetBuffering stdin NoBuffering >> hPutStr stderr "!"
    getChar >>= print
  "count" -> do
    hPutStr stderr "!"
    n <- readLn
    B.getLine >>= B.putStrLn
    mapM_ print [1 .. n :: Int]
  "child" -> withCString "yes | head -1" system >>= print
  "drop" -> forM_ [1 .. 300] $ \\n -> do
    readFile "/dev/zero" >>= evaluate . take 1
    openFile (show n) WriteMode >>= (`hPrint` n)
  "hold" -> tryIOError (replicateM 300 (openFile "/dev/zero" ReadMode)) >>= print . fmap length
  "lose" -> do
    openFile "/dev/full" WriteMode >>= (`hPutStr` "x")
    replicateM_ 300 (openFile "/dev/zero" ReadMode)
  "pipe" -> forever (print 1) `finally` hPutStr stderr "cleaned up"

spin :: Int -> Handle -> IO ()
spin n h = if n == 0 then hClose h else spin (n * 5) h
"""

HOST = """\
#include <stdio.h>
#include <unistd.h>
void greet(void);
int main(void) {
  puts("before");
  greet();
  puts("after");
  _exit(0);
}
"""


def wait_until_blocked(process):
    """Returns once the process sleeps, or has ended."""
    stat = Path(f"/proc/{process.pid}/stat")
    while process.poll() is None and stat.read_text().rsplit(")", 1)[1].split()[0] != "S":
        time.sleep(0.01)


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))


class Process(CorecTest):
    built = b""

    def setUp(self):
        super().setUp()
        if not Process.built:
            self.corec(self.write("program.core", PROGRAM))
            Process.built = (self.folder / "program").read_bytes()
        self.write("program", Process.built).chmod(0o755)

    def start(self, name, **streams):
        """Starts the program, and waits for its sign that it has got under way."""
        process = subprocess.Popen(
            ["./program", name], cwd=self.folder, stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **streams,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        self.assertEqual(os.read(process.stderr.fileno(), 1), b"!")
        return process

    def terminal(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def test_an_interrupt_flushes_and_ends_by_the_signal(self):
        process = self.start("compute", stdout=subprocess.PIPE)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.communicate(timeout=60), (b"result\n", b""))
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual((self.folder / "log").read_text(), "logged")

    def test_an_interrupted_write_repeats_nothing(self):
        process = self.start("write", stdout=subprocess.PIPE)
        wait_until_blocked(process)
        process.send_signal(signal.SIGINT)
        numbers = process.communicate(timeout=60)[0].decode().split()
        self.assertEqual(numbers, [str(n + 1) for n in range(len(numbers))])
        self.assertEqual(process.returncode, -signal.SIGINT)

    def test_an_interrupt_restores_the_terminal(self):
        _, line = self.terminal()
        before = termios.tcgetattr(line)
        process = self.start("key", stdin=line)
        self.assertNotEqual(termios.tcgetattr(line), before)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=60), -signal.SIGINT)
        self.assertEqual(termios.tcgetattr(line), before)

    def test_non_blocking_descriptors_are_waited_for(self):
        (source, feed), (drain, sink) = os.pipe(), os.pipe()
        os.set_blocking(source, False)
        os.set_blocking(sink, False)
        process = self.start("count", stdin=source, stdout=sink)
        os.close(source)
        os.close(sink)
        with open(feed, "wb", buffering=0) as stream:
            for piece in b"1000", b"00\nby", b"tes\n":
                wait_until_blocked(process)
                stream.write(piece)
        with open(drain) as stream:
            select.select([stream], [], [], 60)
            wait_until_blocked(process)
            self.assertEqual(stream.read().split(), ["bytes", *map(str, range(1, 100001))])
        self.assertEqual(process.wait(timeout=60), 0)

    def test_a_child_does_not_inherit_an_ignored_sigpipe(self):
        result = self.execute("./program", "child")
        self.assertEqual((result.stdout, result.stderr), ("y\n0\n", ""))

    def test_a_closed_pipe_runs_clean_ups_and_is_still_quiet(self):
        result = self.execute("bash", "-o", "pipefail", "-c", "./program pipe | head -1")
        self.assertEqual((result.stdout, result.stderr), ("1\n", "cleaned up"))

    def test_abandoned_files_are_flushed_and_closed(self):
        self.execute("./program", "drop", preexec_fn=few_descriptors)
        for n in range(1, 301):
            self.assertEqual((self.folder / str(n)).read_text(), f"{n}\n")

    def test_files_in_use_stay_open(self):
        result = self.execute("./program", "hold", preexec_fn=few_descriptors)
        self.assertIn("openFile: resource exhausted (Too many open files)", result.stdout)

    def test_output_that_an_abandoned_file_loses_is_reported(self):
        result = self.execute("./program", "lose", preexec_fn=few_descriptors, status=1)
        self.assertIn("/dev/full: hFlush: resource exhausted", result.stderr)

    def test_a_host_keeps_its_buffering(self):
        self.write("Greet.core", "module Greet where\nforeign export ccall greet :: IO ()\n"
                                 'greet :: IO ()\ngreet = putStrLn "hello"\n')
        self.corec("Greet.core", self.write("host.c", HOST), "-o", "host")
        screen, line = self.terminal()
        self.execute("./host", stdout=line)
        os.write(line, b"end\n")
        shown = b""
        while b"end" not in shown:
            shown += os.read(screen, 100)
        self.assertEqual(shown.split(), [b"before", b"hello", b"after", b"end"])
