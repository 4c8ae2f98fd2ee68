-- What Data.ByteString.Char8 and Data.ByteString.Lazy.Char8 have alike. Each imports its own strings of
-- bytes as Bytes.

-- * Characters in and out

pack :: String -> ByteString
pack text = packChars text
{-# INLINE pack #-}

unpack :: ByteString -> String
unpack s = unpackChars s
{-# INLINE unpack #-}

singleton :: Char -> ByteString
singleton c = Bytes.singleton (c2w c)

infixr 5 `cons`
infixl 5 `snoc`

cons :: Char -> ByteString -> ByteString
cons c s = Bytes.cons (c2w c) s

snoc :: ByteString -> Char -> ByteString
snoc s c = Bytes.snoc s (c2w c)

intersperse :: Char -> ByteString -> ByteString
intersperse c s = Bytes.intersperse (c2w c) s

head, last, maximum, minimum :: ByteString -> Char
head s    = w2c (Bytes.head s)
last s    = w2c (Bytes.last s)
maximum s = w2c (Bytes.maximum s)
minimum s = w2c (Bytes.minimum s)

uncons :: ByteString -> Maybe (Char, ByteString)
uncons s = (\(byte, rest) -> (w2c byte, rest)) <$> Bytes.uncons s
{-# INLINE uncons #-}

unsnoc :: ByteString -> Maybe (ByteString, Char)
unsnoc s = fmap w2c <$> Bytes.unsnoc s
{-# INLINE unsnoc #-}

elem, notElem :: Char -> ByteString -> Bool
elem c s    = Bytes.elem (c2w c) s
notElem c s = Bytes.notElem (c2w c) s

split :: Char -> ByteString -> [ByteString]
split c s = Bytes.split (c2w c) s
{-# INLINE split #-}

zip :: ByteString -> ByteString -> [(Char, Char)]
zip a b = zipWith (,) a b
{-# INLINE zip #-}

-- * Tests on characters

any, all :: (Char -> Bool) -> ByteString -> Bool
any p s = Bytes.any (p . w2c) s
all p s = Bytes.all (p . w2c) s
{-# INLINE any #-}
{-# INLINE all #-}

filter, takeWhile, dropWhile :: (Char -> Bool) -> ByteString -> ByteString
filter p s    = Bytes.filter (p . w2c) s
takeWhile p s = Bytes.takeWhile (p . w2c) s
dropWhile p s = Bytes.dropWhile (p . w2c) s
{-# INLINE filter #-}
{-# INLINE takeWhile #-}
{-# INLINE dropWhile #-}

partition, span, break :: (Char -> Bool) -> ByteString -> (ByteString, ByteString)
partition p s = Bytes.partition (p . w2c) s
span p s      = Bytes.span (p . w2c) s
break p s     = Bytes.break (p . w2c) s
{-# INLINE partition #-}
{-# INLINE span #-}
{-# INLINE break #-}

splitWith :: (Char -> Bool) -> ByteString -> [ByteString]
splitWith p s = Bytes.splitWith (p . w2c) s
{-# INLINE splitWith #-}

find :: (Char -> Bool) -> ByteString -> Maybe Char
find p s = w2c <$> Bytes.find (p . w2c) s
{-# INLINE find #-}

groupBy :: (Char -> Char -> Bool) -> ByteString -> [ByteString]
groupBy alike s = Bytes.groupBy (alike `on` w2c) s
{-# INLINE groupBy #-}

-- * Functions on characters

map :: (Char -> Char) -> ByteString -> ByteString
map f s = Bytes.map (c2w . f . w2c) s
{-# INLINE map #-}

concatMap :: (Char -> ByteString) -> ByteString -> ByteString
concatMap f s = Bytes.concatMap (f . w2c) s

zipWith :: (Char -> Char -> a) -> ByteString -> ByteString -> [a]
zipWith f a b = Bytes.zipWith (f `on` w2c) a b
{-# INLINE zipWith #-}

foldl, foldl' :: (a -> Char -> a) -> a -> ByteString -> a
foldl f start s  = Bytes.foldl (\total byte -> f total $! w2c byte) start s
foldl' f start s = Bytes.foldl' (\total byte -> f total $! w2c byte) start s
{-# INLINE foldl #-}
{-# INLINE foldl' #-}

foldr :: (Char -> a -> a) -> a -> ByteString -> a
foldr f end s = Bytes.foldr (\byte -> f $! w2c byte) end s
{-# INLINE foldr #-}

foldl1, foldl1', foldr1 :: (Char -> Char -> Char) -> ByteString -> Char
foldl1 f s  = w2c (Bytes.foldl1 (onBytes f) s)
foldl1' f s = w2c (Bytes.foldl1' (onBytes f) s)
foldr1 f s  = w2c (Bytes.foldr1 (onBytes f) s)

scanl :: (Char -> Char -> Char) -> Char -> ByteString -> ByteString
scanl f c s = Bytes.scanl (onBytes f) (c2w c) s
{-# INLINE scanl #-}

mapAccumL, mapAccumR :: (acc -> Char -> (acc, Char)) -> acc -> ByteString -> (acc, ByteString)
mapAccumL f start s = Bytes.mapAccumL (\state -> fmap c2w . f state . w2c) start s
mapAccumR f start s = Bytes.mapAccumR (\state -> fmap c2w . f state . w2c) start s
{-# INLINE mapAccumL #-}
{-# INLINE mapAccumR #-}

unfoldr :: (a -> Maybe (Char, a)) -> a -> ByteString
unfoldr next seed = Bytes.unfoldr (yieldingBytes next) seed
{-# INLINE unfoldr #-}
