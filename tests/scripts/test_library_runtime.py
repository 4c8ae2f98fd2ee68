"""What the library does when things go wrong, and what it needs from the machine."""

import subprocess

from support import CorecTest

# An action, and the message that it fails with.
FAILURES = [
    ('error ("bad " ++ show 1 ++ " \\233")', "bad 1 é"),
    ('error ("outer " ++ error "inner")', ": inner"),
    ("undefined", "Prelude.undefined"),
    ('putStrLn ("half a line" ++ undefined)', "Prelude.undefined"),
    ("print (head [] :: Int)", "Prelude.head: empty list"),
    ('print ("ab" !! 2)', "index too large"),
    ("print (1 `div` (0 :: Int))", "divide by zero"),
    ("print (2 ^ 70 `mod` (0 :: Integer))", "divide by zero"),
    ("print (1 % 0)", "Ratio has zero denominator"),
    ("print (2 ^ (-1))", "Negative exponent"),
    ("print (shiftL 1 (-1) :: Int)", "arithmetic overflow"),
    ("print (succ maxBound :: Int)", "succ"),
    ("print (toEnum (-1) :: Char)", "Prelude.chr: bad argument"),
    ('print (listArray (1, 3 :: Int) "abc" ! 4)', "Index (4) out of range ((1,3))"),
    ('print (listArray ((0, 0), (1, 1)) "abcd" ! (0, 2))', "Error in array index"),
    ('print (listArray (1, 3) "a" ! 2)', "undefined array element"),
    ('print (read "1 2" :: Int)', "Prelude.read: no parse"),
    ('ioError (userError "mine")', "user error (mine)"),
    ('die "goodbye"', "goodbye"),
    ("getLine >>= putStr", "<stdin>: hGetLine: end of file"),
    ('readFile "absent" >>= putStr', "absent: openFile: does not exist"),
    ('readFile "." >>= putStr', "is a directory"),
    ('readFile "latin1" >>= putStr', "invalid byte sequence"),
    ('readFile "kept" >>= writeFile "kept"', "kept: openFile: resource busy"),
    ('withFile "kept" ReadMode hGetContents >>= putStr', "delayed read on closed handle"),
    ('withFile "kept" ReadMode (`hPutStr` "x")', "not open for writing"),
    ("hClose stdin >> getChar >>= print", "handle is closed"),
    ('writeFile "/dev/full" "x"', "No space left on device"),
    ('getEnv "NOT SET" >>= putStr', "NOT SET: getEnv: does not exist"),
]

IMPORTS = "".join(
    f"import {module}\n" for module in
    "Data.Array Data.Bits Data.Ratio System.Environment System.Exit System.IO".split()
)


class LibraryRuntime(CorecTest):
    def build(self, main, *flags):
        self.write("program.core", IMPORTS + main + "\n")
        self.corec(*flags, "program.core")

    def test_a_failure_flushes_prints_and_exits_with_1(self):
        actions = "\n  , ".join(action for action, _ in FAILURES)
        self.write("latin1", b"caf\xe9\n")
        kept = self.write("kept", "contents\n")
        for level in "-O0", "-O2":
            self.build(
                'main = getArgs >>= \\[n] -> putStr "before" >> actions !! read n >> print 0\n'
                f"actions :: [IO ()]\nactions =\n  [ {actions} ]", level,
            )
            for number, (action, message) in enumerate(FAILURES):
                with self.subTest(level=level, action=action):
                    result = self.execute("./program", str(number), status=1)
                    self.assertEqual(result.stdout, "before")
                    self.assertIn(message, result.stderr)
        self.assertEqual(kept.read_text(), "contents\n")

    def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not(self):
        self.build("main = getArgs >>= \\[n] -> mapM_ print [1 .. read n :: Int]")
        piped = self.execute("bash", "-o", "pipefail", "-c", "./program 9000000000000 | head -1")
        self.assertEqual((piped.stdout, piped.stderr), ("1\n", ""))
        for count in "1", "100000":
            with open("/dev/full", "w") as full:
                result = self.execute("./program", count, stdout=full, status=1)
            self.assertIn("No space left on device", result.stderr)

    def test_a_line_is_answered_before_the_next_is_sent(self):
        self.build(
            "main = hSetBuffering stdout LineBuffering >> interact (unlines . map reverse . lines)"
        )
        with subprocess.Popen(
            ["timeout", "60", "./program"], cwd=self.folder, encoding="utf-8",
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        ) as program:
            for line in "abc", "é世":
                print(line, file=program.stdin, flush=True)
                self.assertEqual(program.stdout.readline(), line[::-1] + "\n")

    def test_a_line_buffered_handle_waits_for_the_end_of_the_line(self):
        self.build(
            "main = do\n"
            "  hSetBuffering stdout LineBuffering\n"
            '  putStr "a" >> hPutStr stderr "1" >> putStrLn "b" >> hPutStr stderr "2"\n'
        )
        self.assertEqual(self.execute("bash", "-c", "./program 2>&1").stdout, "1ab\n2")

    def test_latin1_refuses_a_character_that_it_lacks(self):
        self.build('main = hSetEncoding stdout latin1 >> putStr "\\233" >> putStr "\\955"\n')
        ran = self.execute("bash", "-c", "./program > out", status=1)
        self.assertIn("invalid character", ran.stderr)
        self.assertEqual((self.folder / "out").read_bytes(), b"\xe9")

    def test_gmp_is_loaded_only_for_a_big_integer(self):
        self.build(
            "main = do\n"
            "  [n] <- getArgs\n"
            "  print (product [1 .. read n :: Integer], 1 % 3 + 1 % 6, 1e-300 :: Double)\n"
            '  maps <- readFile "/proc/self/maps"\n'
            '  print (any ((== "libgmp") . take 6) (scanr (:) [] maps))'
        )
        self.assertEqual(self.execute("./program", "20").stdout.split()[-1], "False")
        self.assertEqual(self.execute("./program", "40").stdout.split()[-1], "True")

    def test_a_file_name_need_not_be_utf8(self):
        self.build('main = getArgs >>= \\[name] -> writeFile name "text"')
        self.execute("./program", b"caf\xe9")
        self.assertEqual((self.folder / "caf\udce9").read_text(), "text")
