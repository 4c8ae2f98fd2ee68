-- Seeded inputs, and a digest of results, for comparing the library with GHC's.
module Inputs.Samples (randoms, chunks, report) where

import Data.Bits
import Data.List (foldl')
import System.Environment (lookupEnv)

-- | Numbers of 62 bits.
randoms :: Int -> [Int]
randoms = map scramble . tail . iterate (\s -> s * 6364136223846793005 + 1442695040888963407)
  where scramble s = (s `xor` shiftR s 31) .&. 0x3FFFFFFFFFFFFFFF

-- | Lists of up to so many of the numbers.
chunks :: Int -> [Int] -> [[Int]]
chunks longest (n : rest) = let (front, back) = splitAt (n `mod` (longest + 1)) rest
                            in  front : chunks longest back

-- | Prints a digest of the results. With VERBOSE set it prints them all, to find a difference.
report :: String -> [String] -> IO ()
report name results = do
  verbose <- lookupEnv "VERBOSE"
  case verbose of
    Just _  -> mapM_ (\result -> putStrLn (name ++ " " ++ result)) results
    Nothing -> putStrLn (name ++ " " ++ show (foldl' step 0 (unlines results)))
  where step digest c = (digest * 131 + fromEnum c) `rem` 1000000007 :: Int
{-# NOINLINE report #-}
