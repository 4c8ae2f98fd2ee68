module Optimised (digits) where

data Total = Total !Int !Double

digits :: Int -> Int -> Double
digits base number = case go number (Total 0 0) of Total n s -> s / fromIntegral n
  where
    go 0 total = total
    go k (Total n s) = go (k `quot` base) (Total (n + 1) (s + fromIntegral (k `rem` base)))
