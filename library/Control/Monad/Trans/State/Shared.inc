-- The body of both Lazy.core and Strict.core, which differ only in the patterns that they define.
  ( StateT (..), evalStateT, execStateT, mapStateT, withStateT
  , State, runState, evalState, execState, mapState, withState
  , state, get, put, modify, modify', gets
  , liftCallCC, liftCallCC', liftCatch, liftListen, liftPass
  ) where

import Control.Monad.Fix
import Control.Monad.IO.Class
import Control.Monad.Signatures
import Control.Monad.Trans.Class
import Data.Functor.Identity
import GHC.Base (Alternative (..), MonadPlus (..), ap)

newtype StateT s m a = StateT { runStateT :: s -> m (a, s) }

evalStateT :: Monad m => StateT s m a -> s -> m a
evalStateT m s = runStateT m s >>= \(Outcome x _) -> return x

execStateT :: Monad m => StateT s m a -> s -> m s
execStateT m s = runStateT m s >>= \(Outcome _ final) -> return final

mapStateT :: (m (a, s) -> n (b, s)) -> StateT s m a -> StateT s n b
mapStateT f m = StateT (f . runStateT m)

withStateT :: (s -> s) -> StateT s m a -> StateT s m a
withStateT f m = StateT (runStateT m . f)

instance Functor m => Functor (StateT s m) where
  fmap f = mapStateT (fmap (\(Outcome x s) -> (f x, s)))

instance (Functor m, Monad m) => Applicative (StateT s m) where
  pure x = StateT (\s -> return (x, s))
  (<*>)  = ap
  a *> b = a >>= const b

instance Monad m => Monad (StateT s m) where
  m >>= next = StateT (\s -> runStateT m s >>= \(Outcome x s') -> runStateT (next x) s')

instance MonadTrans (StateT s) where
  lift m = StateT (\s -> m >>= \x -> return (x, s))

-- | Both sides start from the same state.
instance (Functor m, MonadPlus m) => Alternative (StateT s m) where
  empty   = StateT (const mzero)
  a <|> b = StateT (\s -> runStateT a s `mplus` runStateT b s)

instance MonadFix m => MonadFix (StateT s m) where
  mfix f = StateT (\s -> mfix (\outcome -> runStateT (f (fst outcome)) s))

instance MonadPlus m => MonadPlus (StateT s m)
instance MonadFail m => MonadFail (StateT s m) where fail   = StateT . const . fail
instance MonadIO m   => MonadIO (StateT s m)   where liftIO = lift . liftIO

-- * With no other effect

type State s = StateT s Identity

runState :: State s a -> s -> (a, s)
runState m = runIdentity . runStateT m

evalState :: State s a -> s -> a
evalState m = fst . runState m

execState :: State s a -> s -> s
execState m = snd . runState m

mapState :: ((a, s) -> (b, s)) -> State s a -> State s b
mapState = mapStateT . fmap

withState :: (s -> s) -> State s a -> State s a
withState = withStateT

-- * Operations

state :: Monad m => (s -> (a, s)) -> StateT s m a
state step = StateT (return . step)

get :: Monad m => StateT s m s
get = gets id

gets :: Monad m => (s -> a) -> StateT s m a
gets f = state (\s -> (f s, s))

put :: Monad m => s -> StateT s m ()
put s = state (const ((), s))

-- | The second evaluates the new state; the first lets unevaluated changes pile up.
modify, modify' :: Monad m => (s -> s) -> StateT s m ()
modify f  = state (\s -> ((), f s))
modify' f = get >>= \s -> put $! f s

-- * Operations of the inner monad

-- | On an escape, the first goes back to the state at the start, and the second does not.
liftCallCC, liftCallCC' :: CallCC m (a, s) (b, s) -> CallCC (StateT s m) a b
liftCallCC callCC body  = StateT $ \s -> callCC $ \escape ->
  runStateT (body (\x -> StateT (\_ -> escape (x, s)))) s
liftCallCC' callCC body = StateT $ \s -> callCC $ \escape ->
  runStateT (body (StateT . curry escape)) s

-- | The handler starts from the state that the action started from.
liftCatch :: Catch e m (a, s) -> Catch e (StateT s m) a
liftCatch catch m handler = StateT (\s -> runStateT m s `catch` \e -> runStateT (handler e) s)

liftListen :: Monad m => Listen w m (a, s) -> Listen w (StateT s m) a
liftListen listen = mapStateT (\m -> listen m >>= \(Nested x s w) -> return ((x, w), s))

liftPass :: Monad m => Pass w m (a, s) -> Pass w (StateT s m) a
liftPass pass = mapStateT (\m -> pass (m >>= \(Nested x f s) -> return ((x, s), f)))
