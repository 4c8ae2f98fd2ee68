-- RUN: corec -O0 --lint -I %S/Inputs %s -o %t && %t | FileCheck %s --match-full-lines
-- Bundled pattern synonyms, type operators and qualified wildcards across modules, among other extensions.
{-# LANGUAGE PatternSynonyms, TypeOperators, RecordWildCards, NamedFieldPuns, OverloadedStrings, GADTs, ScopedTypeVariables, TypeApplications, StandaloneDeriving, RankNTypes, FlexibleContexts, LambdaCase, MultiWayIf, BlockArguments #-}
import Queues hiding (Cfg (..))
import qualified Queues as L
import Data.Maybe
import Data.Typeable
import Data.Dynamic
import Control.Exception
import Control.Monad.ST
import Control.Monad
import Data.STRef
import Text.Printf
import Text.Read
import Data.Array.ST
import Data.Array.Unboxed
import qualified Data.Map as M
toL Nil = []
toL (x :< q) = x : toL q
nat :: Maybe ~> []
nat = maybeToList
f L.Cfg {..} = if verbose then level else 0
g L.Cfg {L.level} = level
data T a where { A :: Int -> T Int; B :: T Bool; C :: Ord a => a -> a -> T a; (:+) :: T a -> T a -> T a }
infixl 6 :+
deriving instance Eq (T a)
deriving instance Ord (T a)
deriving instance Show a => Show (T a)
data Ex = forall a. (Typeable a, Show a) => Ex a
what (Ex (x :: t)) = case eqT @t @Int of
  Just Refl -> show (x + 1)
  Nothing -> show (typeRep (Proxy @t))
data Stream a = forall s. Stream !(s -> Step s a) !s
data Step s a = Done | Skip !s | Yield a !s
mapS f (Stream next s0) = Stream next' s0 where
  next' s = case next s of { Done -> Done; Skip t -> Skip t; Yield a t -> Yield (f a) t }
sumS (Stream next s0) = go 0 s0 where
  go acc s = case next s of { Done -> acc; Skip t -> go acc t; Yield a t -> go (acc + a) t }
data MyErr = forall e. Exception e => MyErr e
instance Show MyErr where show (MyErr e) = "My " ++ show e
instance Exception MyErr
sieve :: Int -> UArray Int Bool
sieve n = runSTUArray do
  a <- newArray (2, n) True
  forM_ [2 .. n] \i -> do
    p <- readArray a i
    when p $ forM_ [2 * i, 3 * i .. n] \j -> writeArray a j False
  pure a
count :: forall s. STUArray s Int Int -> ST s Int
count arr = do
  r <- newSTRef 0
  let bump :: Int -> ST s ()
      bump i = readArray arr i >>= \v -> modifySTRef r (+ v)
      twice i = bump i >> bump i
  mapM_ twice [0, 1]
  readSTRef r
size :: T a -> Int
size t = 1 + case t of
  A n -> n
  B -> length "ab"
  C x y | x < y -> 1 | otherwise -> 2
  a :+ b -> sum (map size [a, b])
 where length = Prelude.length :: String -> Int
main :: IO ()
main = do
  print (toL (1 :< 2 :< Nil), Unit, [L 1, R 'x'] :: [Int + Char], nat (Just 1))
  print "plain"
  let verbose = True; level = 3
  print (f L.Cfg {..}, g (L.Cfg False 2), mkAbs 1 + 2, rad (Polar 2))
  print (A 1 < A 2, C 'a' 'b' == C 'a' 'b', A 1 :+ A 2 :+ A 3, size (B :+ C True False))
  mapM_ (putStrLn . what) [Ex (1 :: Int), Ex [Just ()]]
  print (sumS (mapS (* 2) (Stream (\i -> if i > 10 then Done else Yield i (i + 1)) 1)))
  throwIO (MyErr Overflow) `catch` \(e :: SomeException) -> print e
  (evaluate (read @Int "x") >> pure ()) `catches` [Handler \(e :: ArithException) -> print e, Handler \(ErrorCall s) -> putStrLn s]
  print (length (filter id (elems (sieve 100))), runST (newListArray (0, 1) [3, 4] >>= count))
  printf "%s %d %.2f\n" ("a" :: String) (3 :: Int) (2.5 :: Double)
  print (readMaybe @Double "1.5", fromDynamic @Int (toDyn (1 :: Int)))
  forM_ [Some (Just 'a'), Some (Nothing :: Maybe Int)] \case Some x -> print x
  r <- if | level > 2, verbose -> pure 1
          | otherwise -> pure 2
  print (r + do 1)

-- CHECK{LITERAL}: ([1,2],(),[L 1,R 'x'],[1])
-- CHECK{LITERAL}: "plain"
-- CHECK{LITERAL}: (3,2,Abs 3,2.0)
-- CHECK{LITERAL}: (True,True,(A 1 :+ A 2) :+ A 3,7)
-- CHECK{LITERAL}: 2
-- CHECK{LITERAL}: [Maybe ()]
-- CHECK{LITERAL}: 110
-- CHECK{LITERAL}: My arithmetic overflow
-- CHECK{LITERAL}: Prelude.read: no parse
-- CHECK{LITERAL}: (25,14)
-- CHECK{LITERAL}: a 3 2.50
-- CHECK{LITERAL}: (Just 1.5,Just 1)
-- CHECK{LITERAL}: Just 'a'
-- CHECK{LITERAL}: Nothing
-- CHECK{LITERAL}: 2
