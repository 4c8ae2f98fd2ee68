"""Programs whose long loop is an action that is named, repeated, or kept in a table."""

from __future__ import annotations

from ..terms import Term
from .templates import ACTION, Writer

# Each monad, with how a step adds `i` to the total, and how `{run}` is started and its total shown.
MONADS = [
    ("IO", "IORef Int", "modifyIORef' r (+ i)",
     "newIORef 0 >>= \\ r -> {run} >> readIORef r >>= print"),
    ("ST s", "STRef s Int", "modifySTRef' r (+ i)",
     "print (runST (newSTRef 0 >>= \\ r -> {run} >> readSTRef r))"),
    ("{State}", "()", "{State} (\\ !s -> ((), s + i))",
     """let { r = () } in case {run} of { {State} @f -> print (snd (@f 0)) }
     newtype {State} a = {State} (Int -> (a, Int))
     instance Functor {State} where fmap = liftM
     instance Applicative {State} where
       pure x = {State} (\\s -> (x, s))
       (<*>) = ap
       a *> b = a >>= const b
     instance Monad {State} where
       {State} m >>= k = {State} (\\s -> case m s of (x, t) -> case k x of {State} n -> n t)"""),
]

STEPS = ["{add}", "when (i `mod` 3 == 0) ({add})", "unless (length (show i) == 2) ({add})"]

LOOPS = [
    "@loop r n = forM_ [1 .. n] (\\i -> {step})",
    "@loop r i = if i == 0 then pure () else {step} >> @loop r (i - 1)",
    "@loop r n = go 1 where go i = when (i <= n) ({step} >> go (i + 1))",
]

RUNS = [
    "{loop}", "let { @a = {loop} } in @a >> @a", "replicateM_ 3 {loop}",
    "forM_ [1 .. z `rem` 2 + 2] (const {loop})", "sequence_ (replicate 2 {loop})",
    'let { @table = [("go", {loop}), ("rest", pure ())] } in '
    'forM_ (words "go rest go") (\\ @c -> sequence_ (lookup @c @table))',
]


class Loops(Writer):
    def program(self) -> Term:
        state = self.world.fresh("State")
        monad, reference, add, start = self.world.pick(MONADS)
        step = self.world.pick(STEPS).replace("{add}", add)
        equation = self.world.pick(LOOPS).replace("{step}", step)
        signature = f"@loop :: {reference} -> Int -> {monad} ()"
        loop = self.fill(None, f"@loop r z\n{signature}\n{equation}", State=state)
        run = self.choose(None, RUNS, loop=loop)
        return self.fill(ACTION, start, run=run, State=state, binds=state)
