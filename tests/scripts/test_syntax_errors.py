"""Each fault that is found before type inference gets one error, at its place, that explains it."""

from __future__ import annotations

import re
import unittest

from support import CorecTest

# A source, in which "^" is put before the place of the error, and what the message must say.
LEXICAL = [
    ('x = ^"abc', "unterminated string"),
    ('x = "a^\\qb"', "unknown escape"),
    ('x = "^\\1114112"', "past the last Unicode character"),
    ("x = ^'ab'", "double quotes"),
    ("x = 1\n^{- a {- b -}", "unterminated comment"),
    ("x = ^“hello”", "curly quote"),
    ("x = ^‘a’", "curly quote"),
    ("x = 1 ^– 2", "typographic dash"),
    ("x = \\y ^→ y", "use ->"),
    ("x = ^\x1b[31m1", "colour code"),
    ("x^\u200b = 1", "zero-width"),
    ('{-# LANGUAGE MagicHash #-}\nx _ = ^"\\256"#', "unboxed string"),
    ("{-# LANGUAGE ^MagicHsah #-}", "did you mean 'MagicHash'"),
    ("f :: Int^# -> Int", "MagicHash"),
    ("import GHC.Exts (Int (I^#))", "MagicHash"),
    ("f x = g x 1#\n^g = 1", "MagicHash"),
    ("f = [1.5##^]", "MagicHash"),
    ("f x = case x# ^of _ -> 1", "MagicHash"),
    ("f a = ^(# a, a #)", "UnboxedTuples"),
]

GRAMMAR = [
    ("x = (1 + 2^]", "to match this"),
    ("x = (1 + 2\n^y = 3", "expected ')'"),
    ("x = 1 +\n^y = 3", "begins a new item"),
    ("x = 1\n y ^= 2", "same column"),
    ("  x = 1\n^y = 2", "indented less than the module's first"),
    ("x = do\n  y ^= 1\n  print y", "needs 'let'"),
    ("x = do\n  ^y <- getLine", "last statement"),
    ("x = (^do)", "is empty"),
    ("x = do\n  ^if True then print 1\n  print 2", "no 'else'"),
    ("x = do\n  print 1\n    y ^<- getLine", "same column"),
    ("x = let y = 1\n^z = 2", "expected 'in'"),
    ("x = case 1 of\n  1 ^= 2", "expected '->'"),
    ("x = 1\n^import Data.List", "imports come before"),
    ("^print 1", "no '='"),
    ("data T = T\n^then :: T", "expected a declaration"),
    ("f 1 = 1\n^f 2 3 = 2", "has 2 arguments, but the first has 1"),
    ("x = 1\n^x = 2", "defined twice"),
    ("data ^shape = Circle", "capital letter"),
    ("data T = ^circle", "capital letter"),
    ("data T = A\n^deriving Show", "indent 'deriving'"),
    ("newtype ^T = A Int Int", "exactly one constructor"),
    ("infixl ^10 +++", "from 0 to 9"),
    ("^Main.x = 1", "cannot be qualified"),
    ("x = ^(" + "1," * 62 + "1)", "at most 62"),
    ("f xs i = xs ^!i", "put a space after it"),
    ("x = ^_", "undefined"),
    ("f (^\\x -> x) = 1", "only be an expression"),
    ("f (^g x) = 1", "only a constructor"),
    ("f ^Just x = x", "need parentheses"),
    ("x = 1 == 2 ^== 3", "'==' (infix 4) and '==' (infix 4) cannot be mixed"),
    ("x = 1 * ^- 2", "negation after '*'"),
    ("x = (1 + 2 ^*)", "section needs parentheses"),
    ("x = (^* 1 + 2)", "section needs parentheses"),
    ("class C a | a -> ^b", "not a parameter"),
    ("f = (^id -> 1)", "view pattern cannot"),
    ("data T = T {a :: Int}\nf r = r {^..}", "record update"),
    ('foreign import ccall ^"a b c" f :: Int', "name of a C function"),
    ("foreign import ccall ^f' :: Int", "not a valid name"),
    ('{-# RULES "r" forall x ^y. id x = y #-}', "does not occur on the left side"),
    ('{-# RULES "r" forall f. ^f 1 = 1 #-}', "top-level function"),
]

SCOPE = [
    ("x = ^lenght []", "did you mean 'length'"),
    ("f count = ^cuont", "did you mean 'count'"),
    ("x = ^true", "did you mean 'True'"),
    ("x :: ^Strng\nx = []", "did you mean 'String'"),
    ("x = ^fromMaybe", "add 'import Data.Maybe (fromMaybe)'"),
    ("x = ^foldl'", "add 'import Data.Foldable (foldl')' or 'import Data.List (foldl')'"),
    ("x = ^Set.member", "add 'import qualified Data.Set as Set'"),
    ("x = ^IM.insert", "add 'import qualified Data.IntMap as IM'"),
    ("x = ^Down 1", "'import Data.Ord (Down(..))'"),
    ("x = 1 ^.&. 2", "'import Data.Bits ((.&.))'"),
    ("x = ^L.sortOn", "'import qualified Data.List as L'"),
    ("import qualified Data.Char as C\nx = ^ord", "imported from Data.Char as 'C.ord'"),
    ("import Data.Char hiding (ord)\nx = ^ord", "hides it"),
    ("import Data.Char (chr)\nx = ^ord", "add 'ord' to the list"),
    ("import Data.Char (^toUper)", "did you mean 'toUpper'"),
    ("import Data.Maybe (^Just)", "import it as 'Maybe(..)'"),
    ("import Data.Maybe (Maybe (^Jsut))", "did you mean 'Just'"),
    ("import ^Char", "did you mean 'Data.Char'"),
    ("import ^System", "did you mean 'System.Environment'"),
    ("import ^Nowhere", "-I"),
    ("x = ^Just.succ", "put a space before the dot"),
    ("x = 1 ^!= 2", "'/='"),
    ("x = ^Maybe", "there is a type of that name"),
    ("x :: ^Just\nx = x", "whose type is 'Maybe'"),
    ("map = 1\nx = ^map", "'import Prelude hiding (map)'"),
    ("module M (^missing) where", "not in scope"),
    ("module M (module ^Data.List) where", "not imported"),
    ("module M (M.map, ^Prelude.map) where\nmap = 1", "cannot both be exported"),
    ("^lenght :: Int\nlength' = 1", "has no definition beside it"),
    ("x :: Int\n^x :: Int\nx = 1", "already has a signature"),
    ("{-# INLINE ^g #-}", "has no definition beside it"),
    ("data T = A\ndata U = ^A", "defined twice"),
    ("data T a ^a = A", "bound twice"),
    ("data T = A ^b", "type variable 'b'"),
    ("data T = A {f :: Int, ^f :: Int}", "defined twice"),
    ("f :: forall a. a -> ^b\nf = f", "type variable 'b'"),
    ("f :: ^Eq -> Int\nf _ = 1", "is a class"),
    ("f :: ^Int a => a\nf = f", "expected a class"),
    ("type ^A = [B]\ntype B = A", "refers to itself, through 'B'"),
    ("class B a => ^A a\nclass A a => B a", "its own superclass"),
    ("data T = T\ninstance Show T where ^shwo _ = []", "did you mean 'show'"),
    ("class C a\ninstance C Int where ^fail = 1", "belongs to 'MonadFail'"),
    ("data T = A {f :: Int} | B\nx = B {^f = 1}", "has no field 'f'"),
    ("data T = A {f :: Int}\nx = A {f = 1, ^f = 2}", "given twice"),
    ("data T = A {f :: !Int}\nx = ^A {}", "strict field 'f'"),
    ("data T = A {f :: Int} | B {g :: Int}\nh r = ^r {f = 1, g = 2}", "no constructor has all"),
    ("f r = r {^id = 1}", "not a field"),
    ("data T = A Int deriving ^Enum", "none with fields"),
    ("data T = A | B Int deriving ^Bounded", "exactly one constructor"),
    ("data T = A deriving ^Shwo", "did you mean 'Show'"),
    ("x = ^throwError", "add 'import Control.Monad.Error.Class (throwError)' or"),
    ("type ^S = S\ndata T = T S deriving Show", "refers to itself"),
    (
        "{-# LANGUAGE ScopedTypeVariables #-}\nf :: forall a. a -> ^Itn\nf x = f (x :: a)",
        "did you mean 'Int'",
    ),
]

REFUSED = [
    ("import ^Control.Concurrent.Chan", "threads"),
    ("import qualified ^Data.Text as T", "Hackage"),
    ("import ^GHC.Generics", "--via-ghc"),
    ("data T = T deriving ^Generic", "--via-ghc"),
    ("{-# LANGUAGE ^RebindableSyntax #-}", "--via-ghc"),
    ("{-# OPTIONS_GHC -O2 -X^OverloadedLists #-}", "overloaded lists"),
    ("{-# LANGUAGE DataKinds #-}\nx :: [^True]\nx = x", "DataKinds"),
    ("x :: Maybe ^3\nx = x", "DataKinds"),
    ("data T (n :: ^Bool) = T", "DataKinds"),
    ("f :: (^forall a. Eq a => Eq (f a)) => f b\nf = f", "QuantifiedConstraints"),
    ('import "text" ^Data.Text', "Hackage"),
    ("^type family F a", "type families"),
    ("^data instance F Int = A", "type families"),
    ("class C a where\n  ^type F a", "type families"),
    ("data T = T deriving ^Functor", "must have a parameter"),
    ("data T a = T (a -> Int) deriving ^Functor", "'T' uses 'a' as the argument of a function"),
    ("data T a = T (Int -> a) deriving ^Foldable", "uses 'a' in the type of a function"),
    ("data T a = T (Either a Int) deriving ^Functor", "other than as the last argument"),
    ("data T = T deriving (Eq, ^Num)", "deriving 'Num'"),
    ("x = 1\n^#include <stdio.h>", "CPP"),
    ("^$(makeThings)", "Template Haskell"),
    ("x = ^$(f)", "Template Haskell"),
    ("x = ^[| 1 |]", "Template Haskell"),
    ("x = ^[e| 1 |]", "Template Haskell"),
    ("makeLenses ^''T", "Template Haskell"),
    ("f (^n + 1) = n", "n+k"),
    ("x = ^read @Int", "TypeApplications"),
    ("x = id ^do 1", "BlockArguments"),
    ("f :: ^_ -> Int", "PartialTypeSignatures"),
]


class SyntaxErrors(CorecTest):
    def errors_of(self, source: str) -> tuple[list[str], str]:
        """Returns the LINE:COLUMN of each error, and all the messages."""
        self.write("bad.hs", source + "\n")
        messages = self.corec("-x", "source", "--emit=core", "bad.hs", status=1).stderr
        return re.findall(r"^bad\.hs:(\d+:\d+): error:", messages, re.MULTILINE), messages

    def check_table(self, table: list[tuple[str, str]]) -> None:
        for marked, explanation in table:
            with self.subTest(marked):
                lines = marked[: marked.index("^")].split("\n")
                places, messages = self.errors_of(marked.replace("^", "", 1))
                self.assertEqual(places, [f"{len(lines)}:{len(lines[-1]) + 1}"], messages)
                self.assertIn(explanation, re.sub(r"(?m)^ *\d+ \|.*$", "", messages))

    def test_lexical(self) -> None:
        self.check_table(LEXICAL)

    def test_grammar(self) -> None:
        self.check_table(GRAMMAR)

    def test_scope(self) -> None:
        self.check_table(SCOPE)

    def test_features_outside_the_language(self) -> None:
        self.check_table(REFUSED)

    def test_faults_of_every_stage_are_reported_together(self) -> None:
        places, messages = self.errors_of(
            "a = (1 +)2)\n"
            "b = missing\n"
            "c :: Int\n"
            "c = 'c'\n"
            'd = "unterminated\n'
            "e :: Unknown\n"
            "e = 1\n"
            "main = print a >> print b >> print c >> print d >> print e"
        )
        lines = [int(place.split(":")[0]) for place in places]
        self.assertEqual(lines, [1, 2, 4, 5, 6], messages)

    def test_a_broken_declaration_hides_no_other_error_and_causes_none(self) -> None:
        broken = [
            "data T a = T a | U (Int]",
            "data T a = T a | U Missing deriving (Eq, Show)",
            "data T a = T a deriving Missing",
            "data T a = T a; class C a where { m :: a -> ; n :: a }",
            "data T a = T a; instance Show (T a) where show = )",
            "data T a = T a; instance Missing a => Show (T a)",
            "data T a = T a; use :: T Int -> ]",
            "data T a = T a; (Missing p, q) = (1, 2)",
            "data T a = T a; type S = Missing Int",
            "data T a = T a; data T = V",
        ]
        for declaration in broken:
            with self.subTest(declaration):
                places, messages = self.errors_of(
                    f"early = not 'a'\n{declaration}\nuse (T x) = T [x]\nlate = not 'b'"
                )
                self.assertEqual([place[0] for place in places], ["1", "2", "4"], messages)

    def test_a_lacking_extension_is_named_when_it_is_used(self) -> None:
        for extension, use in [
            ("TypeFamilies", "type family F a"),
            ("ImplicitParams", "f x = x ?y"),
            ("RecursiveDo", "f = mdo return 1"),
            ("Arrows", "f = proc x -> id -< x"),
            ("QuasiQuotes", "f = [r|text|]"),
        ]:
            with self.subTest(extension):
                places, messages = self.errors_of(f"{{-# LANGUAGE {extension} #-}}\n{use}")
                self.assertEqual(places[0], "1:14", messages)
                self.assertIn("--via-ghc", messages)

    def test_ghc_is_not_suggested_where_it_would_not_help(self) -> None:
        _, messages = self.errors_of("{-# LANGUAGE OverloadedLists #-}\nf = [1]")
        self.assertIn("overloaded lists", messages)
        self.assertNotIn("--via-ghc", messages)

    def test_all_that_is_lacking_is_listed_at_once(self) -> None:
        places, messages = self.errors_of(
            "{-# LANGUAGE TypeFamilies #-}\n"
            "{-# LANGUAGE TemplateHaskell #-}\n"
            "import Data.Text\n"
            "import Data.List (nothing)\n"
            "import Control.Concurrent\n"
            "main = forkIO (print (pack nothing))"
        )
        self.assertEqual([place[0] for place in places], list("12345"), messages)


if __name__ == "__main__":
    unittest.main()
