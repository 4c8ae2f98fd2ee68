-- Seeded inputs for containers, whose values note when they are evaluated.
module Inputs.Watched (Sample (..), Tagged (..), check, checks) where

import Control.Monad
import Data.IORef
import Data.List (sort)
import Inputs.Samples
import System.IO.Unsafe

-- | A key with a tag that comparison ignores, to show which of two equal keys is kept.
data Tagged = Tagged Int Int deriving (Show, Read)

instance Eq Tagged where
  Tagged a _ == Tagged b _ = a == b

instance Ord Tagged where
  compare (Tagged a _) (Tagged b _) = compare a b

-- | Two lists of keys with values, one more of each, and a position that may be out of range.
data Sample key = Sample [(key, Int)] [(key, Int)] key Int Int

-- | Keys are dense, or spread over several blocks of 64, or at the ends of the range of Int.
sample :: (Int -> Int -> key) -> IORef [Int] -> Int -> IO (Sample key)
sample key notes seed = do
  let m : n : k : i : numbers = randoms seed
      longest = [3, 12, 40] !! (seed `mod` 3)
      number r = case seed `mod` 4 of
        0 -> r `mod` 6
        1 -> r `mod` 40 - 20
        2 -> (r `mod` 30 - 10) * 23
        _ -> r `mod` 5 - 2 + [0, 64, maxBound, 2 ^ 40] !! (r `div` 5 `mod` 4)
      watched x = unsafeInterleaveIO (modifyIORef notes (x :) >> return x)
      entries from count = forM (take (count `mod` longest) (drop from (zip [0 ..] numbers))) $ \(tag, r) ->
        (,) (key (number r) tag) <$> watched tag
  Sample <$> entries 1 m <*> entries 100 n <*> pure (key (number k) 500) <*> watched 1000
         <*> pure (i `mod` (longest `div` 2 + 3) - 1)

-- | Reports what a function gives, and which values it evaluates on the way to its outermost constructor.
check :: Show result => (Int -> Int -> key) -> String -> (Sample key -> result) -> IO ()
check key name f = report name =<< forM [1 .. 96] (\seed -> do
  notes <- newIORef []
  result <- sample key notes seed >>= \input -> return $! f input
  evaluated <- unsafeInterleaveIO (readIORef notes) >>= \marks -> return $! sort marks
  return (show (seed, evaluated) ++ " " ++ show result))
{-# NOINLINE check #-}

-- | Reports what a function gives for lists of numbers.
checks :: Show result => String -> ([Int] -> result) -> IO ()
checks name f = report name [show (f numbers) | numbers <- take 60 (chunks 50 (randoms 7))]
{-# NOINLINE checks #-}
