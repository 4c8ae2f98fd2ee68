"""Types, expressions and programs, with just the structure that generating and shrinking need.

An expression is Haskell text with typed holes. Every generated name is unique and ends in
`_NUMBER`, so the names that a piece of text uses can be read off it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

GENERATED_NAME = re.compile(r"\b[A-Za-z]+\d*_\d+\b")


@dataclass(frozen=True)
class Type:
    name: str
    spelling: str  # Both are formats, with a place for each argument.
    witness: str  # The simplest value.
    arguments: tuple[Type, ...] = ()
    classes: frozenset[str] = frozenset()  # Of a variable: what it is known to be an instance of.

    def __str__(self) -> str:
        return self.spelling.format(*self.arguments)

    def __call__(self, *arguments: Type) -> Type:
        return replace(self, arguments=arguments)

    @property
    def is_variable(self) -> bool:
        return self.name[0].islower()

    @property
    def is_lifted(self) -> bool:
        return "#" not in self.name

    def simplest(self) -> str:
        return self.witness.format(*(argument.simplest() for argument in self.arguments))

    def parts(self) -> Iterator[Type]:
        yield self
        for argument in self.arguments:
            yield from argument.parts()

    def substitute(self, binding: dict[Type, Type]) -> Type:
        if self.is_variable:
            return binding.get(self, self)
        return self(*(argument.substitute(binding) for argument in self.arguments))


def plain_type(name: str, witness: str) -> Type:
    return Type(name, name, witness)


def type_variable(name: str, classes: Iterable[str] = (), witness: str = "undefined") -> Type:
    return Type(name, name, witness, (), frozenset(classes))


INT, WORD, INTEGER = (plain_type(name, "0") for name in ("Int", "Word", "Integer"))
INT8, WORD16, INT32 = (plain_type(name, "0") for name in ("Int8", "Word16", "Int32"))
DOUBLE, FLOAT = plain_type("Double", "0"), plain_type("Float", "0")
BOOL, CHAR, UNIT = plain_type("Bool", "False"), plain_type("Char", "'a'"), plain_type("()", "()")
RAW_INT, RAW_WORD = plain_type("Int#", "0#"), plain_type("Word#", "0##")
RAW_DOUBLE = plain_type("Double#", "0.0##")
LIST = Type("[]", "[{0}]", "[]")
MAYBE = Type("Maybe", "(Maybe {0})", "Nothing")
EITHER = Type("Either", "(Either {0} {1})", "(Left {0})")
PAIR = Type("(,)", "({0}, {1})", "({0}, {1})")
RAW_PAIR = Type("(#,#)", "(# {0}, {1} #)", "(# {0}, {1} #)")
RAW_SUM = Type("(#|#)", "(# {0} | {1} #)", "(# {0} | #)")
FUNCTION = Type("->", "({0} -> {1})", "(\\_ -> {1})")
IO = Type("IO", "(IO {0})", "(return {0})")


def arrow(*types: Type) -> Type:
    return types[0] if len(types) == 1 else FUNCTION(types[0], arrow(*types[1:]))


@dataclass(frozen=True)
class Signature:
    """A way to make a value: a constructor, a call, or any other text with holes."""

    template: str
    parameters: tuple[Type, ...]
    result: Type
    variables: tuple[Type, ...] = ()  # Those that each use may choose.
    cost: int = 1  # Roughly how many steps a use takes.
    overloaded: bool = False  # The text alone may not fix the types of the holes.

    def match(self, wanted: Type) -> dict[Type, Type] | None:
        """Chooses variables so that the result is `wanted`, if that can be done."""
        binding: dict[Type, Type] = {}

        def fits(pattern: Type, actual: Type) -> bool:
            if pattern.is_variable and pattern in self.variables:
                usable = actual.is_lifted and actual.name != IO.name
                return usable and binding.setdefault(pattern, actual) == actual
            pairs = zip(pattern.arguments, actual.arguments)
            return pattern.name == actual.name and all(fits(*pair) for pair in pairs)

        return binding if fits(self.result, wanted) else None


def prefix_template(head: str, count: int) -> str:
    return "(" + " ".join([head, *(f"{{{i}}}" for i in range(count))]) + ")" if count else head


@dataclass(frozen=True)
class Term:
    """An expression, or with no type a declaration."""

    type: Type | None
    pieces: tuple[str | Term, ...]
    binds: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return "".join(map(str, self.pieces))

    @cached_property
    def free_names(self) -> frozenset[str]:
        names: set[str] = set()
        for piece in self.pieces:
            names.update(
                GENERATED_NAME.findall(piece) if isinstance(piece, str) else piece.free_names
            )
        return frozenset(names - self.binds)

    def descendants(self, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Term]]:
        for index, piece in enumerate(self.pieces):
            if isinstance(piece, Term):
                yield (*path, index), piece
                yield from piece.descendants((*path, index))

    def with_term_at(self, path: tuple[int, ...], new: Term) -> Term:
        if not path:
            return new
        pieces = list(self.pieces)
        child = pieces[path[0]]
        assert isinstance(child, Term)
        pieces[path[0]] = child.with_term_at(path[1:], new)
        return replace(self, pieces=tuple(pieces))


def term(of_type: Type | None, *pieces: str | Term, binds: Iterable[str] = ()) -> Term:
    return Term(of_type, pieces, frozenset(binds))


@dataclass(frozen=True)
class Declaration:
    text: Term  # It binds the names that it defines.
    instance_of: frozenset[str] = frozenset()  # For an instance, the names in its head.


HEADER = """\
{-# LANGUAGE BangPatterns, GADTs, LambdaCase, MagicHash, ScopedTypeVariables #-}
{-# LANGUAGE UnboxedSums, UnboxedTuples #-}
import Control.Exception
import Control.Monad
import Control.Monad.ST
import Data.Bits
import Data.Function (fix)
import Data.IORef
import Data.Int
import Data.List (find, foldl', mapAccumL, partition, unfoldr)
import Data.Maybe (mapMaybe)
import Data.STRef
import Data.Word
import GHC.Exts
import System.Environment (getArgs)
import System.IO
import System.IO.Unsafe (unsafePerformIO)

newtype Thrown = Thrown Int deriving Show
instance Exception Thrown

-- These stay out of line, so that compiling is spent on the generated code.
{-# NOINLINE say #-}
say :: Int -> IO ()
say = print

{-# NOINLINE opaque #-}
opaque :: a -> a
opaque x = x

{-# NOINLINE twice #-}
twice :: IO () -> IO ()
twice action = once >> once
  where
    once = catch action $ \\problem -> putStrLn $ case fromException problem of
      Just NonTermination -> "an interrupted thunk was left as a blackhole"
      Nothing -> "caught"

{-# NOINLINE digestInteger #-}
digestInteger :: Integer -> Int
digestInteger x = fromInteger (x `rem` 1000000007)

{-# NOINLINE digestDouble #-}
digestDouble :: Double -> Int
digestDouble x = if abs x < 1.0e9 then truncate (x * 4096) else if x > 0 then 1 else 2

{-# NOINLINE tripwire #-}
tripwire, endless :: Int -> Int
tripwire n = unsafePerformIO (putStrLn "evaluated too early" >> return n)
endless n = if n < 0 then n else endless (n `xor` 1)

stream :: (Int -> a) -> Int -> [a]
stream element n = element n : stream element (n + 1)

digestList :: (a -> Int) -> Int -> [a] -> Int
digestList _ 0 _ = 0
digestList _ _ [] = 1
digestList digest n (x : rest) = digest x + 31 * digestList digest (n - 1) rest
"""

# A handler here would change how the whole program is compiled. So a run ends at the first probe
# that fails, and the next is told to start after it by the length of its one argument. A probe runs
# once for each of the first few values of `z`, which the compiler cannot know.
ROUNDS = 4
MAIN = f"""\
main :: IO ()
main = do
  arguments <- getArgs
  forM_ [length (concat arguments) .. {{last}}] $ \\index -> do
    putStrLn "probe"
    hFlush stdout
    forM_ [1 .. {ROUNDS}] $ \\turn -> probe (turn - length arguments) index
"""


@dataclass(frozen=True)
class Frame:
    """What stands before a module's declarations, and the `main` that calls its probes."""

    header: str
    main: str  # A format, with a place for the number of the last probe.


@dataclass(frozen=True)
class Module:
    """Declarations, and probes: actions that print what some of the declarations compute."""

    declarations: tuple[Declaration, ...] = ()
    probes: tuple[Term, ...] = ()
    frame: Frame = Frame(HEADER, MAIN)

    def __add__(self, other: Module) -> Module:
        declarations = self.declarations + other.declarations
        return Module(declarations, self.probes + other.probes, self.frame)

    def __str__(self) -> str:
        probes = [f"probe z {index} = {probe}" for index, probe in enumerate(self.probes)]
        dispatch = ["probe :: Int -> Int -> IO ()", *probes, "probe _ _ = return ()"]
        sections = [self.frame.header, *(f"{each.text}\n" for each in self.declarations)]
        sections += ["\n".join(dispatch) + "\n", self.frame.main.format(last=len(self.probes) - 1)]
        return "\n".join(sections)

    def pruned(self) -> Module:
        """Leaves out the declarations that no probe can reach."""
        needed = {name for probe in self.probes for name in probe.free_names}
        kept: set[int] = set()
        while True:
            reached = {
                index for index, each in enumerate(self.declarations)
                if each.text.binds & needed or (each.instance_of and each.instance_of <= needed)
            }
            if reached == kept:
                break
            for index in reached - kept:
                text = self.declarations[index].text
                needed |= text.free_names | text.binds
            kept = reached
        return replace(self, declarations=tuple(self.declarations[at] for at in sorted(kept)))
