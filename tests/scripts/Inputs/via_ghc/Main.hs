{-# LANGUAGE UnboxedSums, UnboxedTuples, MagicHash, ImplicitParams, ConstraintKinds #-}
{-# LANGUAGE ScopedTypeVariables, GADTs, FlexibleContexts #-}
import Control.DeepSeq
import Control.Exception
import qualified Control.Monad.State.Lazy as Lazy
import qualified Control.Monad.State.Strict as Strict
import qualified Data.Map.Strict as Map
import Data.Sequence (Seq (..), fromList)
import Data.Typeable
import Foreign
import Foreign.C
import GHC.Exts (Int (..), Int#, quotInt#, remInt#)
import Store

data Oops = Oops { code :: Int } | Other deriving (Show, Read)
instance Exception Oops
instance NFData Oops where rnf oops = code oops `seq` ()

type Printable a = (Show a, Ord a)

larger :: Printable a => a -> a -> String
larger a b = show (max a b)

scaled :: (?factor :: Int) => Int -> Int
scaled n = ?factor * n

type Division = (# (# #) | (# Int#, Int# #) #)

{-# NOINLINE divide #-}
divide :: Int# -> Int# -> Division
divide _ 0# = (# (# #) | #)
divide a b = (# | (# quotInt# a b, remInt# a b #) #)

{-# NOINLINE left #-}
left :: a -> (# a | Int# #)
left x = (# x | #)

endless :: Lazy.MonadState Int m => m [Int]
endless = Lazy.state (\n -> (n, n + 1)) >>= \n -> if n < 0 then pure [] else (n :) <$> endless

type Test = CInt -> Bool -> Double -> Bool
foreign import ccall "wrapper" pointerTo :: Test -> IO (FunPtr Test)
foreign import ccall "dynamic" calling :: FunPtr Test -> Test
foreign import ccall "wrapper" pointerToAction :: IO () -> IO (FunPtr (IO ()))
foreign import ccall "dynamic" running :: FunPtr (IO ()) -> IO ()

main :: IO ()
main = do
  let table = put (True, False) 'x' blank
  print (get (True, False) table, get (True, True) table, rank (True, False))
  print (dot (Cons 2 (Cons 3 Nil)) (Cons 4 (Cons 5 Nil)), size IsPair (1, 2), size IsBool True)
  print (case divide 17# 5# of { (# | (# q, r #) #) -> [I# q, I# r]; _ -> [] }
         ++ case left 4 of { (# n | #) -> [n]; (# | _ #) -> [] })
  putStrLn (let ?factor = 3 in larger (scaled 2) 5)
  print (take 3 (Lazy.evalState endless 0), Strict.evalState endless (-1))
  print (Map.toList (Map.fromListWith (+) (zip "aba" [1 :: Int ..])))
  print (case fromList "abc" of { first :<| _ -> first; Empty -> '?' })
  print (typeOf (Just [Other]), typeOf not, read "[Oops {code = 3}, Other]" :: [Oops])
  throwIO (force (Oops 7)) `catch` \(problem :: Oops) -> print problem
  evaluate (error "called") `catch` \(ErrorCall message) -> putStrLn message
  test <- calling <$> pointerTo (\n flag x -> flag && fromIntegral n < x)
  print [test (-1) True 0.5, test (-1) False 0.5, test 1 True 0.5]
  pointerToAction (print (123456789012345678901234567890 :: Integer)) >>= running
