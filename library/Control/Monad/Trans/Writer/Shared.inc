-- The body of both Lazy.core and Strict.core, which differ only in the patterns that they define.
  ( WriterT (..), execWriterT, mapWriterT, Writer, runWriter, execWriter, mapWriter
  , writer, tell, listen, listens, pass, censor, liftCallCC, liftCatch
  ) where

import Control.Monad.Fix
import Control.Monad.IO.Class
import Control.Monad.Signatures
import Control.Monad.Trans.Class
import Control.Monad.Zip
import Data.Functor.Classes
import Data.Functor.Identity
import GHC.Base (Alternative (..), MonadPlus (..), liftA2)

newtype WriterT w m a = WriterT { runWriterT :: m (a, w) }

execWriterT :: Monad m => WriterT w m a -> m w
execWriterT m = runWriterT m >>= \(Outcome _ w) -> return w

mapWriterT :: (m (a, w) -> n (b, w')) -> WriterT w m a -> WriterT w' n b
mapWriterT f = WriterT . f . runWriterT

instance Functor m => Functor (WriterT w m) where
  fmap f = mapWriterT (fmap (\(Outcome x w) -> (f x, w)))

instance (Monoid w, Applicative m) => Applicative (WriterT w m) where
  pure x                  = WriterT (pure (x, mempty))
  WriterT a <*> WriterT b = WriterT (liftA2 (\(Outcome f w) (Outcome x w') -> (f x, w <> w')) a b)

instance (Monoid w, Monad m) => Monad (WriterT w m) where
  m >>= next = WriterT $
    runWriterT m        >>= \(Outcome x w) ->
    runWriterT (next x) >>= \(Outcome y w') ->
    return (y, w <> w')

instance Monoid w => MonadTrans (WriterT w) where
  lift m = WriterT (m >>= \x -> return (x, mempty))

instance (Monoid w, Alternative m) => Alternative (WriterT w m) where
  empty                   = WriterT empty
  WriterT a <|> WriterT b = WriterT (a <|> b)

instance (Monoid w, MonadPlus m) => MonadPlus (WriterT w m)
instance (Monoid w, MonadFail m) => MonadFail (WriterT w m) where fail   = WriterT . fail
instance (Monoid w, MonadIO m)   => MonadIO (WriterT w m)   where liftIO = lift . liftIO

instance (Monoid w, MonadFix m) => MonadFix (WriterT w m) where
  mfix f = WriterT (mfix (runWriterT . f . fst))

instance (Monoid w, MonadZip m) => MonadZip (WriterT w m) where
  mzipWith f (WriterT a) (WriterT b) =
    WriterT (mzipWith (\(Outcome x w) (Outcome y w') -> (f x y, w <> w')) a b)

instance Foldable f => Foldable (WriterT w f) where
  foldMap f = foldMap (f . fst) . runWriterT

instance Traversable f => Traversable (WriterT w f) where
  traverse f = fmap WriterT . traverse (\(x, w) -> (\y -> (y, w)) <$> f x) . runWriterT

instance (Eq w, Eq1 m) => Eq1 (WriterT w m) where
  liftEq same (WriterT a) (WriterT b) = liftEq (liftEq2 same (==)) a b

instance (Ord w, Ord1 m) => Ord1 (WriterT w m) where
  liftCompare order (WriterT a) (WriterT b) = liftCompare (liftCompare2 order compare) a b

instance (Read w, Read1 m) => Read1 (WriterT w m) where
  liftReadsPrec one many = readsData (readsUnaryWith inner "WriterT" WriterT)
    where inner = liftReadsPrec (liftReadsPrec2 one many readsPrec readList)
                                (liftReadList2 one many readsPrec readList)

instance (Show w, Show1 m) => Show1 (WriterT w m) where
  liftShowsPrec one many precedence = showsUnaryWith inner "WriterT" precedence . runWriterT
    where inner = liftShowsPrec (liftShowsPrec2 one many showsPrec showList)
                                (liftShowList2 one many showsPrec showList)

instance (Eq w, Eq1 m, Eq a)       => Eq (WriterT w m a)   where (==)      = eq1
instance (Ord w, Ord1 m, Ord a)    => Ord (WriterT w m a)  where compare   = compare1
instance (Read w, Read1 m, Read a) => Read (WriterT w m a) where readsPrec = readsPrec1
instance (Show w, Show1 m, Show a) => Show (WriterT w m a) where showsPrec = showsPrec1

-- * With no other effect

type Writer w = WriterT w Identity

runWriter :: Writer w a -> (a, w)
runWriter = runIdentity . runWriterT

execWriter :: Writer w a -> w
execWriter = snd . runWriter

mapWriter :: ((a, w) -> (b, w')) -> Writer w a -> Writer w' b
mapWriter = mapWriterT . fmap

-- * Operations

writer :: Monad m => (a, w) -> WriterT w m a
writer = WriterT . return

tell :: Monad m => w -> WriterT w m ()
tell w = writer ((), w)

-- | Also gives the action's output.
listen :: Monad m => WriterT w m a -> WriterT w m (a, w)
listen = listens id

listens :: Monad m => (w -> b) -> WriterT w m a -> WriterT w m (a, b)
listens f = mapWriterT (>>= \(Outcome x w) -> return ((x, f w), w))

-- | Changes the action's output by the function that it returns.
pass :: Monad m => WriterT w m (a, w -> w) -> WriterT w m a
pass = mapWriterT (>>= \(Nested x f w) -> return (x, f w))

censor :: Monad m => (w -> w) -> WriterT w m a -> WriterT w m a
censor f = mapWriterT (>>= \(Outcome x w) -> return (x, f w))

-- * Operations of the inner monad
--
-- An escape or an exception loses the output of the action that it leaves.

liftCallCC :: Monoid w => CallCC m (a, w) (b, w) -> CallCC (WriterT w m) a b
liftCallCC callCC body = WriterT $ callCC $ \escape ->
  runWriterT (body (\x -> WriterT (escape (x, mempty))))

liftCatch :: Catch e m (a, w) -> Catch e (WriterT w m) a
liftCatch catch m handler = WriterT (runWriterT m `catch` (runWriterT . handler))
