{-# LANGUAGE MagicHash, UnboxedTuples #-}
import GHC.Exts

data Colour = Red | Green | Blue

foreign import ccall "cbrt" cubeRoot :: Double -> Double

{-# NOINLINE split #-}
split :: Int# -> (# Int#, Colour #)
split 0# = error "zero"
split n = (# quotInt# n 3#, tagToEnum# (remInt# n 3#) #)

main :: IO ()
main = case split 14# of
  (# q, Blue #) -> print (I# q, cubeRoot 8, 123456789012345678901234567890 :: Integer)
  _ -> pure ()
