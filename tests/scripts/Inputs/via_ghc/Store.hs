{-# LANGUAGE TypeFamilies, GADTs, DataKinds, KindSignatures #-}
module Store where

import Data.Kind (Type)

class Key k where
  data Table k :: Type -> Type
  type Rank k
  blank :: Table k v
  put :: k -> v -> Table k v -> Table k v
  get :: k -> Table k v -> Maybe v
  rank :: k -> Rank k

instance Key Bool where
  data Table Bool v = Two !(Maybe v) !(Maybe v)
  type Rank Bool = Int
  blank = Two Nothing Nothing
  put key value (Two no yes) = if key then Two no (Just value) else Two (Just value) yes
  get key (Two no yes) = if key then yes else no
  rank = fromEnum

instance (Key a, Key b) => Key (a, b) where
  newtype Table (a, b) v = Nested (Table a (Table b v))
  type Rank (a, b) = (Rank a, Rank b)
  blank = Nested blank
  put (a, b) value (Nested outer) = Nested (put a (put b value (maybe blank id (get a outer))) outer)
  get (a, b) (Nested outer) = get a outer >>= get b
  rank (a, b) = (rank a, rank b)

data Length = Zero | More Length

data Vector (n :: Length) a where
  Nil :: Vector 'Zero a
  Cons :: !a -> Vector n a -> Vector ('More n) a

dot :: Num a => Vector n a -> Vector n a -> a
dot Nil Nil = 0
dot (Cons x xs) (Cons y ys) = x * y + dot xs ys

data Tag a where
  IsBool :: Tag Bool
  IsPair :: Tag (Int, Int)

-- `x` is of another type in each branch.
{-# NOINLINE size #-}
size :: Tag a -> a -> Int
size IsPair x = case x of (a, b) -> a + b
size IsBool x = if x then 1 else 0
