"""The kinds of program that are judged by cost, and the size at which each starts."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..terms import Frame, Module
from .loops import Loops
from .sharing import Sharing
from .streams import Streams

FRAME = Frame(
    header="""\
{-# LANGUAGE BangPatterns, MagicHash, UnboxedTuples #-}
import Control.Monad
import Control.Monad.ST
import Data.Array
import Data.Bits
import Data.IORef
import Data.List
import Data.STRef
import GHC.Exts
import GHC.ST (ST (..))
import System.Environment (getArgs)
""",
    main="""\
-- The arguments are a size and the number of a probe.
main :: IO ()
main = getArgs >>= \\[size, index] -> probe (read size) (read index)
""",
)


class Kind(NamedTuple):
    writer: Callable[[int], Streams | Loops | Sharing]
    size: int
    streams: bool = True  # The size is large enough for a leak to show.
    lean_as_ghc: bool = False  # Live data may not grow where GHC's does not, whatever -O0 does.


STREAMS = Kind(Streams, 30_000)
SHARING = Kind(Sharing, 40, streams=False)
LOOPS = Kind(Loops, 30_000, lean_as_ghc=True)
KINDS = [STREAMS] * 6 + [SHARING] * 3 + [LOOPS]


def kind_of(seed: int) -> Kind:
    return KINDS[seed % len(KINDS)]


def generate(seed: int) -> Module:
    """Returns a module of one probe, the same for the same seed."""
    writer = kind_of(seed).writer(seed)
    probe = writer.program()
    return Module(tuple(writer.world.declarations), (probe,), FRAME)
