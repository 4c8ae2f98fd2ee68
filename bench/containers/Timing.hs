-- | Runs the operations of one container. With the argument @SIZE@ it prints, for each, its name, its result and
-- the seconds that it takes. With @SIZE NAME ROUNDS@ it only runs one so many times, for a profiler to watch.
module Timing (Input (..), timeAll) where

import Control.DeepSeq
import Control.Exception (evaluate)
import Control.Monad
import Data.Bits
import Data.IORef
import System.CPUTime (getCPUTime)
import System.Environment (getArgs)

-- | Numbers in random order, a container of them, and another that shares some.
data Input container = Input { numbers :: [Int], this :: container, other :: container }

randoms :: Int -> Int -> [Int]
randoms size = take size . map (\s -> (s `shiftR` 20) `mod` (2 * size)) . tail . iterate next
  where next s = s * 6364136223846793005 + 1442695040888963407

timeAll :: NFData container => ([Int] -> container) -> [(String, Input container -> Int)] -> IO ()
timeAll build operations = do
  size : chosen <- getArgs
  let (xs, ys) = (randoms (read size) 1, randoms (read size) 2)
  (a, b) <- evaluate (force (xs `deepseq` (build xs, build ys)))
  -- The input is read anew for each round, so that no compiler can share a result between rounds.
  input <- newIORef (Input xs a b)
  let once operation = readIORef input >>= evaluate . operation
  forM_ operations $ \(name, operation) -> case chosen of
    [wanted, rounds] -> when (name == wanted) (replicateM_ (read rounds) (once operation))
    _                -> do
      (result, seconds) <- timed (once operation) 1
      putStrLn (unwords [name, show result, show seconds])

-- | Doubles the number of rounds until they take long enough to measure.
timed :: IO Int -> Int -> IO (Int, Double)
timed action rounds = do
  before <- getCPUTime
  result <- replicateM_ (rounds - 1) action >> action
  after <- getCPUTime
  let seconds = fromInteger (after - before) / 1e12
  if seconds < 0.1 then timed action (2 * rounds) else return (result, seconds / fromIntegral rounds)
