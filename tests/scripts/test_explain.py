"""--explain: each reason is given where it applies, and following its advice removes the box."""

import json
import re
import unittest
from dataclasses import dataclass

from support import FACT, ROOT, CorecTest

# Each program defines `f`, and `use`, which main prints. `n` and `text` are not known in advance.
FRAME = """{-# LANGUAGE BangPatterns #-}
import Data.IORef; import System.Environment (getArgs)
%s
{-# NOINLINE f #-}
main :: IO ()
main = do { text <- concat <$> getArgs; let { n = length text }; n `seq` use n text >>= print }
"""
FIRST_LINE = 3


@dataclass
class Example:
    reason: str
    subject: str
    code: str
    line: int = 0  # Of the cause, counted within `code` from 1.
    change: tuple = ()  # Pairs of old and new text that follow the advice.
    outcome: str = "unboxed"  # Once it is followed.


EXAMPLES = [
    Example("unused-on-a-path", "acc", """f :: Int -> Int -> Int
f n acc
  | n < 0 = 0
  | otherwise = acc * n
use n text = return (f n (read text))""", 3, (("f n acc", "f n !acc"),)),
    Example("passed-lazily", "acc", """f :: Int -> Int -> [Int]
f n acc
  | n == 0 = [acc]
  | otherwise = f (n - 1) (acc `div` n)
use n text = return (f n (read text))""", 3, (("f n acc", "f n !acc"),)),
    Example("used-after-an-effect", "total", """f :: Int -> IO Int
f total = do
  putStrLn "adding"
  return $! total + 1
use n text = f (read text)""", 3, (("f total", "f !total"),)),
    Example("lazy-field", "field 2 of argument 1", """data Pair = Pair Int Int
f :: Pair -> Int
f (Pair a b) = if a > 0 then a else b + 1
use n text = return (f (Pair n (read text)))""", 0, (("Pair Int Int", "Pair Int !Int"),)),
    Example("lazy-field", "field 2 of argument 1", """f :: (Int, Int) -> Int
f (a, b) = if a > 0 then a else b + 1
use n text = return (f (n, read text))""", 0, (("(a, b) =", "(a, !b) ="),)),
    Example("lazy-result", "the result", """f :: Int -> Maybe Int
f n = if n > 5 then Nothing else Just $ 100 `div` n
use n text = return (case f n of Just q | even n -> q + 1; _ -> 0)""", 0,
            (("Just $ ", "Just $! "),)),
    Example("may-be-a-thunk", "flag", """f :: Int -> Bool -> Int
f n flag
  | n < 0 = 0
  | otherwise = if flag then 1 else 2
use n text = return (f n (read text > n))""", 3, (("f n flag", "f n !flag"),), "no-box"),
    Example("unknown-type", "x", """f :: Int -> a -> a
f 0 x = x
f n x = f (n - 1) x
use n text = return (f n (n + 1) + length (f n text))""", 0,
            (("a -> a", "Int -> Int"), ("length (f n text)", "length text"))),
    Example("function", "g", """f :: (Int -> Int) -> Int -> Int
f g n = g n + 1
use n text = newIORef (+ n) >>= readIORef >>= \\g -> return (f g n)"""),
    Example("dictionary", "the Show dictionary", """f :: Show a => Int -> a -> String
f 0 x = show x
f n x = f (n - 1) [x]
use n text = return (f n ())"""),
    Example("several-constructors", "xs", """f :: [Char] -> Int
f xs = if null xs then 0 else 1
use n text = return (f text)"""),
    Example("too-wide", "w", """data Wide = Wide %s
f :: Wide -> Int
f w = case w of Wide %s -> %s
use n text = return (f (Wide %s))""" % (
        "!Int " * 20, " ".join(f"x{i}" for i in range(20)),
        " + ".join(f"x{i}" for i in range(20)), "n " * 20)),
    Example("box-needed", "x", """f :: IORef Int -> Int -> IO ()
f ref x
  | x > 0 = writeIORef ref x
  | otherwise = return ()
use n text = do { r <- newIORef (read text); readIORef r >>= f r; readIORef r }""", 3),
    Example("already-boxed", "the result", """f :: [Int] -> Int
f [] = error "empty"
f (x : _) = x
use n text = return [f (read text)]""", 3),
    Example("callers-need-box", "the result", """f :: Int -> (Int, Int)
f n = n `seq` (n + 1, n + 2)
use n text = do { r <- newIORef (0, 0); writeIORef r $! f n; readIORef r }""", 3),
    Example("unknown-tail-call", "the result", """f :: (Int -> Int) -> Int -> Int
f g n
  | n == 0 = 0
  | otherwise = g n
use n text = newIORef (+ n) >>= readIORef >>= \\g -> return (f g n + 1)""", 4),
    Example("never-returns", "n", """f :: Int -> Int
f n = error (show n)
use n text = return (if n > 5 then f n else 0)"""),
    Example("only-passed", "n", """f :: Int -> Int
f n = n + 1
use n text = newIORef f >>= readIORef >>= \\g -> return (g n)"""),
]


def values_in(value):
    yield value
    for field in value["fields"]:
        yield from values_in(field)


class Explain(CorecTest):
    def report(self, source, *flags):
        self.write("p.core", source)
        result = self.corec("--explain=json", "--emit=core", "p.core", "-o", "out.core", *flags)
        return {function["name"]: function for function in json.loads(result.stdout)["functions"]}

    def value(self, source, subject, *flags):
        function = self.report(source, *flags)["f"]
        values = [v for top in [*function["arguments"], function["result"]] for v in values_in(top)]
        return next((value for value in values if value["name"] == subject), None), function

    def check_example(self, example):
        # Otherwise the one lambda that an example hides in an IORef would make its call known.
        value, function = self.value(FRAME % example.code, example.subject, "-fno-defunctionalise")
        self.assertEqual((value or {}).get("reason"), example.reason, function)
        if example.line:
            self.assertEqual(value["cause"]["line"], FIRST_LINE + example.line - 1, value)
        self.assertEqual(value["advice"] is not None, bool(example.change))
        if not example.change:
            return
        code = example.code
        for old, new in example.change:
            self.assertIn(old, code)
            code = code.replace(old, new)
        value, function = self.value(FRAME % code, example.subject)
        self.assertEqual(value["outcome"] if value else "unboxed", example.outcome, function)

    def test_each_reason_and_its_advice(self):
        for example in EXAMPLES:
            with self.subTest(example.reason):
                self.check_example(example)

    def test_switched_off(self):
        source = FACT.replace("fact", "f")
        for flag in ["-O0", "-fno-worker-wrapper"]:
            value, _ = self.value(source, "n", flag)
            self.assertEqual(value["reason"], "switched-off", flag)
        self.assertEqual(self.value(source, "n", "-O2")[0]["outcome"], "unboxed")

    def test_every_reason_has_an_example_and_is_documented(self):
        table = (ROOT / "passes" / "explain" / "reasons.c").read_text()
        codes = set(re.findall(r'\] = \{"([a-z-]+)"', table))
        self.assertEqual(codes, {example.reason for example in EXAMPLES} | {"switched-off"})
        manual = (ROOT / "docs" / "explain.md").read_text()
        self.assertEqual([code for code in codes if f"`{code}`" not in manual], [])

    def test_outcomes(self):
        report = self.report(FRAME % """go :: Num a => (a -> a) -> Int -> Bool -> [a] -> a -> a
go g n flag junk x
  | n == 0 = x
  | otherwise = 1 + go g (n - 1) (not flag) (x : junk) (if flag then g x else x)
f = ()
small x = x + 1 where idle y = y
use n text = return (go (* 2) (small n) True [] n)""")
        self.assertEqual(
            [(value["name"], value["outcome"]) for value in report["go"]["arguments"]],
            [("the Num dictionary", "specialised"), ("g", "specialised"), ("n", "unboxed"),
             ("flag", "no-box"), ("junk", "dropped"), ("x", "unboxed")])
        self.assertEqual(report["go"]["result"]["outcome"], "unboxed")
        self.assertEqual(report["small"]["outcome"], "inlined")
        self.assertEqual(report["idle"]["outcome"], "unused")

    def test_methods_have_the_names_that_were_written(self):
        report = self.report("""class Shape a where
  area, double :: a -> Int
  double x = 2 * area x
instance Shape Bool where area b = fromEnum b
main = readLn >>= \\n -> print (double (n > (0 :: Int)))
""")
        self.assertEqual(sorted(report), ["area", "double"])

    def test_text(self):
        self.write("fact.core", FACT)
        self.assertEqual(
            self.corec("--explain", "fact.core").stdout,
            "fact.core:2:1: fact has the worker $wfact :: Int# -> Int#\n"
            "fact.core:3:6: n is unboxed\n"
            "fact.core:2:1: the result is unboxed\n")

    def test_explaining_does_not_change_the_program(self):
        self.write("p.core", FRAME % EXAMPLES[0].code)
        self.corec("--emit=core", "p.core", "-o", "plain.core")
        self.corec("--emit=core", "p.core", "-o", "explained.core", "--explain")
        self.assertEqual((self.folder / "plain.core").read_text(),
                         (self.folder / "explained.core").read_text())

    def test_json_survives_odd_names(self):
        name = 'a "quoted" \\ café.core'
        self.write(
            name, "(\\\\\\) :: Int -> Int -> Int\na \\\\\\ b = a - b\nmain = print (2 \\\\\\ 1)\n")
        report = json.loads(self.corec("--explain=json", "--emit=core", name, "-o", "o").stdout)
        self.assertEqual(report["functions"][0]["name"], "\\\\\\")
        self.assertEqual(report["functions"][0]["position"]["file"], name)


if __name__ == "__main__":
    unittest.main()
