{-# LANGUAGE PatternSynonyms, ViewPatterns, TypeOperators, GADTs, ExplicitNamespaces, RankNTypes, KindSignatures, GeneralizedNewtypeDeriving #-}
module Queues (Queue (.., Nil, (:<)), pattern Unit, type (+) (..), type (~>), Cfg (..), Abs, mkAbs, Some (..), P (.., Polar, rad)) where
data Queue a = Queue [a] [a]
pop (Queue [] []) = Nothing
pop (Queue [] b) = pop (Queue (reverse b) [])
pop (Queue (x : f) b) = Just (x, Queue f b)
pattern Nil <- (pop -> Nothing) where Nil = Queue [] []
infixr 5 :<
pattern x :< q <- (pop -> Just (x, q)) where x :< Queue f b = Queue (x : f) b
pattern Unit = ()
data a + b = L a | R b deriving Show
infixl 6 +
type f ~> g = forall a. f a -> g a
data Cfg = Cfg {verbose :: Bool, level :: Int} deriving Show
newtype Abs = Abs Int deriving (Show, Num)
mkAbs = Abs
data Some (f :: * -> *) where Some :: Show (f a) => f a -> Some f
data P = P Double
pattern Polar {rad} = P rad
