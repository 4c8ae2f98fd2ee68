-- The body of both Lazy.core and Strict.core, which differ only in the patterns that they define.
  ( RWST (..), evalRWST, execRWST, mapRWST, withRWST
  , RWS, rws, runRWS, evalRWS, execRWS, mapRWS, withRWS
  , reader, ask, asks, local, writer, tell, listen, listens, pass, censor
  , state, get, gets, put, modify, liftCallCC, liftCallCC', liftCatch
  ) where

import Control.Monad.Fix
import Control.Monad.IO.Class
import Control.Monad.Signatures
import Control.Monad.Trans.Class
import Data.Functor.Identity
import GHC.Base (Alternative (..), MonadPlus (..), ap)

newtype RWST r w s m a = RWST { runRWST :: r -> s -> m (a, s, w) }

evalRWST :: Monad m => RWST r w s m a -> r -> s -> m (a, w)
evalRWST m r s = runRWST m r s >>= \(Outcome x _ w) -> return (x, w)

execRWST :: Monad m => RWST r w s m a -> r -> s -> m (s, w)
execRWST m r s = runRWST m r s >>= \(Outcome _ final w) -> return (final, w)

mapRWST :: (m (a, s, w) -> n (b, s, w')) -> RWST r w s m a -> RWST r w' s n b
mapRWST f m = RWST (\r s -> f (runRWST m r s))

withRWST :: (r' -> s -> (r, s)) -> RWST r w s m a -> RWST r' w s m a
withRWST f m = RWST (\r s -> uncurry (runRWST m) (f r s))

instance Functor m => Functor (RWST r w s m) where
  fmap f = mapRWST (fmap (\(Outcome x s w) -> (f x, s, w)))

instance (Monoid w, Functor m, Monad m) => Applicative (RWST r w s m) where
  pure x = RWST (\_ s -> return (x, s, mempty))
  (<*>)  = ap

instance (Monoid w, Monad m) => Monad (RWST r w s m) where
  m >>= next = RWST $ \r s0 ->
    runRWST m r s0        >>= \(Outcome x s1 w) ->
    runRWST (next x) r s1 >>= \(Outcome y s2 w') ->
    return (y, s2, w <> w')

instance Monoid w => MonadTrans (RWST r w s) where
  lift m = RWST (\_ s -> m >>= \x -> return (x, s, mempty))

instance (Monoid w, Functor m, MonadPlus m) => Alternative (RWST r w s m) where
  empty   = RWST (\_ _ -> mzero)
  a <|> b = RWST (\r s -> runRWST a r s `mplus` runRWST b r s)

instance (Monoid w, MonadFix m) => MonadFix (RWST r w s m) where
  mfix f = RWST (\r s -> mfix (\outcome -> let (x, _, _) = outcome in runRWST (f x) r s))

instance (Monoid w, MonadPlus m) => MonadPlus (RWST r w s m)
instance (Monoid w, MonadIO m)   => MonadIO (RWST r w s m) where liftIO = lift . liftIO

instance (Monoid w, MonadFail m) => MonadFail (RWST r w s m) where
  fail message = RWST (\_ _ -> fail message)

-- * With no other effect

type RWS r w s = RWST r w s Identity

rws :: (r -> s -> (a, s, w)) -> RWS r w s a
rws step = RWST (\r s -> Identity (step r s))

runRWS :: RWS r w s a -> r -> s -> (a, s, w)
runRWS m r s = runIdentity (runRWST m r s)

evalRWS :: RWS r w s a -> r -> s -> (a, w)
evalRWS m r s = case runRWS m r s of (x, _, w) -> (x, w)

execRWS :: RWS r w s a -> r -> s -> (s, w)
execRWS m r s = case runRWS m r s of (_, final, w) -> (final, w)

mapRWS :: ((a, s, w) -> (b, s, w')) -> RWS r w s a -> RWS r w' s b
mapRWS = mapRWST . fmap

withRWS :: (r' -> s -> (r, s)) -> RWS r w s a -> RWS r' w s a
withRWS = withRWST

-- * The environment

reader, asks :: (Monoid w, Monad m) => (r -> a) -> RWST r w s m a
reader f = RWST (\r s -> return (f r, s, mempty))
asks     = reader

ask :: (Monoid w, Monad m) => RWST r w s m r
ask = reader id

local :: (r -> r) -> RWST r w s m a -> RWST r w s m a
local f m = RWST (runRWST m . f)

-- * The output

writer :: Monad m => (a, w) -> RWST r w s m a
writer (x, w) = RWST (\_ s -> return (x, s, w))

tell :: Monad m => w -> RWST r w s m ()
tell w = writer ((), w)

listen :: Monad m => RWST r w s m a -> RWST r w s m (a, w)
listen = listens id

listens :: Monad m => (w -> b) -> RWST r w s m a -> RWST r w s m (a, b)
listens f = mapRWST (>>= \(Outcome x s w) -> return ((x, f w), s, w))

pass :: Monad m => RWST r w s m (a, w -> w) -> RWST r w s m a
pass = mapRWST (>>= \(Nested x f s w) -> return (x, s, f w))

censor :: Monad m => (w -> w) -> RWST r w s m a -> RWST r w s m a
censor f = mapRWST (>>= \(Outcome x s w) -> return (x, s, f w))

-- * The state

state :: (Monoid w, Monad m) => (s -> (a, s)) -> RWST r w s m a
state step = RWST (\_ s -> case step s of Stepped x s' -> return (x, s', mempty))

get :: (Monoid w, Monad m) => RWST r w s m s
get = gets id

gets :: (Monoid w, Monad m) => (s -> a) -> RWST r w s m a
gets f = state (\s -> (f s, s))

put :: (Monoid w, Monad m) => s -> RWST r w s m ()
put s = state (const ((), s))

modify :: (Monoid w, Monad m) => (s -> s) -> RWST r w s m ()
modify f = state (\s -> ((), f s))

-- * Operations of the inner monad

-- | On an escape, the first goes back to the state at the start, and the second does not.
liftCallCC, liftCallCC' :: Monoid w => CallCC m (a, s, w) (b, s, w) -> CallCC (RWST r w s m) a b
liftCallCC callCC body  = RWST $ \r s -> callCC $ \escape ->
  runRWST (body (\x -> RWST (\_ _ -> escape (x, s, mempty)))) r s
liftCallCC' callCC body = RWST $ \r s -> callCC $ \escape ->
  runRWST (body (\x -> RWST (\_ s' -> escape (x, s', mempty)))) r s

liftCatch :: Catch e m (a, s, w) -> Catch e (RWST r w s m) a
liftCatch catch m handler = RWST (\r s -> runRWST m r s `catch` \e -> runRWST (handler e) r s)
