-- | Runs the operations of one container. With the arguments @SIZE SECONDS@ it repeats each in batches of that
-- length, and prints its name, its result and the seconds that it takes. With @SIZE NAME ROUNDS@ it only runs one
-- so many times, for a profiler to watch.
module Timing (Input (..), timeAll) where

import Control.DeepSeq
import Control.Exception (evaluate)
import Control.Monad
import Data.Bits
import Data.IORef
import System.CPUTime (getCPUTime)
import System.Environment (getArgs)
import System.Mem (performGC)

data Input container = Input
  { size    :: Int
  , numbers :: [Int]      -- ^ Random, and below twice the size
  , probes  :: [Int]      -- ^ Up to 100,000 of them, for operations that change one element
  , queries :: [Int]      -- ^ 100,000 such numbers at any size: too many for the branch predictor to learn
  , this    :: container  -- ^ Built from the numbers
  , other   :: container  -- ^ Built from other numbers, some of which are the same
  }

randoms :: Int -> Int -> Int -> [Int]
randoms limit count = take count . map (\s -> (s `shiftR` 20) `mod` limit) . tail . iterate next
  where next s = s * 6364136223846793005 + 1442695040888963407

timeAll :: NFData container => ([Int] -> container) -> [(String, Input container -> Int)] -> IO ()
timeAll build operations = do
  first : chosen <- getArgs
  let count    = read first
      random   = randoms (2 * count)
      (xs, ys) = (random count 1, random count 2)
  (few, many, a, b) <- evaluate (force (xs `deepseq` (take 100000 xs, random 100000 3, build xs, build ys)))
  -- The input is read anew for each round, so that no compiler can share a result between rounds.
  input <- newIORef (Input count xs few many a b)
  let once operation = readIORef input >>= evaluate . operation
  forM_ operations $ \(name, operation) -> case chosen of
    [wanted, rounds] -> when (name == wanted) (replicateM_ (read rounds) (once operation))
    _                -> do
      (result, seconds) <- timed (read (head chosen)) (once operation)
      putStrLn (unwords [name, show result, show seconds])

-- | The least of three batches, or of fewer if they are long. It collects first, so that no operation pays for the
-- garbage of the one before.
timed :: Double -> IO Int -> IO (Int, Double)
timed enough action = performGC >> fmap minimum (batches (3 :: Int))
  where
    batches count = do
      outcome@(_, seconds) <- getCPUTime >>= batch 0
      (outcome :) <$> if count > 1 && seconds < 4 * enough then batches (count - 1) else return []
    batch done start = do
      let more = 1 + done `quot` 4
      result <- replicateM_ (more - 1) action >> action
      now <- getCPUTime
      let seconds = fromInteger (now - start) / 1e12
      if seconds < enough then batch (done + more) start else return (result, seconds / fromIntegral (done + more))
