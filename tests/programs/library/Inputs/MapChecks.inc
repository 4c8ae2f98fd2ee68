-- The checks of one map module. It is imported as M, and its lazy variant as L.
-- `key` makes a key of a number and a tag, and `number` gives the number back.

-- | Two maps, a key, a value and a position. The maps are built lazily, so that no value starts evaluated.
on :: Show r => String -> (MAP Int -> MAP Int -> Key -> Int -> Int -> r) -> IO ()
on name f = check key (title ++ name) $ \(Sample a b k x i) -> f (L.fromList a) (L.fromList b) k x i
{-# NOINLINE on #-}

from :: String -> ([(Key, Int)] -> [(Key, Int)]) -> ([(Key, Int)] -> MAP Int) -> IO ()
from name arrange f = check key (title ++ name) $ \(Sample a _ _ _ _) -> f (arrange a)
{-# NOINLINE from #-}

rising, distinct :: [(Key, Int)] -> [(Key, Int)]
rising   = sortOn fst
distinct = L.toList . L.fromList

-- Callbacks that evaluate no value until their own result is needed.
mix :: Key -> Int -> Int -> Int
mix k x y = number k + 2 * x - 3 * y

some :: Key -> Int -> Maybe Int
some k x = if even (number k) then Just (x + 1) else Nothing

both :: (a, b) -> (a, b)
both pair@(a, b) = a `seq` b `seq` pair

-- | The functions that store values.
storing :: IO ()
storing = do
  on "singleton" $ \_ _ k x _ -> M.singleton k x
  on "insert" $ \a _ k x _ -> M.insert k x a
  on "insertWith" $ \a _ k x _ -> M.insertWith (\_ old -> old + 1) k x a
  on "insertWithKey" $ \a _ k x _ -> M.insertWithKey mix k x a
  on "insertLookupWithKey" $ \a _ k x _ -> both (M.insertLookupWithKey mix k x a)
  on "adjust" $ \a _ k _ _ -> M.adjust (+ 1) k a
  on "adjustWithKey" $ \a _ k x _ -> M.adjustWithKey (`mix` x) k a
  on "update" $ \a _ k _ _ -> M.update (some k) k a
  on "updateWithKey" $ \a _ k _ _ -> M.updateWithKey some k a
  on "updateLookupWithKey" $ \a _ k _ _ -> both (M.updateLookupWithKey some k a)
  on "alter" $ \a _ k x _ -> M.alter (some k . maybe x negate) k a
  on "alterF" $ \a _ k x _ -> both (M.alterF (\old -> ([null old], some k (maybe x negate old))) k a)
  on "updateMin" $ \a _ k x _ -> M.updateMin (some k) (M.updateMaxWithKey some (L.insert k x (pad a)))
  on "updateMax" $ \a _ k x _ -> M.updateMax (some k) (M.updateMinWithKey some (L.insert k x (pad a)))
  on "unionWith" $ \a b _ _ _ -> M.unionWith (-) (solo a b) (solo b a)
  on "unionWithKey" $ \a b _ _ _ -> M.unionWithKey mix (solo a b) (solo b a)
  on "unionsWith" $ \a b k x _ -> M.unionsWith (-) [solo a b, L.singleton k 0, solo b a]
  on "intersectionWith" $ \a b _ _ _ -> M.intersectionWith (-) a b
  on "intersectionWithKey" $ \a b _ _ _ -> M.intersectionWithKey mix a b
  on "differenceWith" $ \a b k _ _ -> M.differenceWith (\x y -> some k (x - y)) a b
  on "differenceWithKey" $ \a b _ _ _ -> M.differenceWithKey (\k x y -> some k (x - y)) a b
  on "mergeWithKey" $ \a b _ _ _ ->
    Just (M.mergeWithKey (\k x y -> some k (x - y)) (L.mapMaybeWithKey some) (fmap negate) a b)
  on "map" $ \a _ _ _ _ -> M.map (+ 1) a
  on "mapWithKey" $ \a _ _ x _ -> M.mapWithKey (`mix` x) a
  on "traverseWithKey" $ \a _ _ _ _ -> both (M.traverseWithKey (\k x -> ([k], x + 1)) a)
  on "traverseMaybeWithKey" $ \a _ _ _ _ -> both (M.traverseMaybeWithKey (\k x -> ([k], some k x)) a)
  on "mapAccum" $ \a _ _ _ _ -> both (M.mapAccum (\n x -> (n + 1, n + x)) 0 a)
  on "mapAccumWithKey" $ \a _ _ _ _ -> both (M.mapAccumWithKey (\ks k x -> (k : ks, length ks + x)) [] a)
  on "mapAccumRWithKey" $ \a _ _ _ _ -> both (M.mapAccumRWithKey (\ks k x -> (k : ks, length ks + x)) [] a)
  on "mapMaybe" $ \a _ k _ _ -> M.mapMaybe (some k) a
  on "mapMaybeWithKey" $ \a _ _ _ _ -> M.mapMaybeWithKey some a
  on "mapEither" $ \a _ k _ _ -> M.mapEither (\x -> maybe (Left x) Right (some k x)) a
  on "mapEitherWithKey" $ \a _ _ _ _ -> M.mapEitherWithKey (\k x -> maybe (Left x) Right (some k x)) a
  on "mapKeysWith" $ \a _ _ _ _ -> M.mapKeysWith (-) (\k -> key (number k `mod` 5) (number k)) a
  on "fromSet" $ \a _ _ x _ -> M.fromSet (\k -> number k + x) (L.keysSet a)
  from "fromList" id M.fromList
  from "fromList, rising" rising M.fromList
  from "fromListWith" id (M.fromListWith (-))
  from "fromListWithKey" id (M.fromListWithKey mix)
  from "fromAscList" rising M.fromAscList
  from "fromAscListWith" rising (M.fromAscListWith (-))
  from "fromAscListWithKey" rising (M.fromAscListWithKey mix)
  from "fromDistinctAscList" distinct M.fromDistinctAscList
#ifdef ORDERED
  from "fromDescList" (reverse . rising) M.fromDescList
  from "fromDescListWith" (reverse . rising) (M.fromDescListWith (-))
  from "fromDescListWithKey" (reverse . rising) (M.fromDescListWithKey mix)
  from "fromDistinctDescList" (reverse . distinct) M.fromDistinctDescList
  on "updateAt" $ \a _ _ _ i -> if 0 <= i && i < M.size a then M.updateAt some i a else a
#endif
  where
    pad = L.insert (key 7 7) 7 . L.insert (key 8 8) 8
    -- Whether GHC's strict union evaluates the value of a key that is in one map only depends on the trees' shapes.
    solo a b = L.union (L.intersection a b) (L.mapWithKey (const . number) a)

#ifdef COMMON
-- | The functions and instances that the lazy and the strict module share.
common :: IO ()
common = do
  on "lookup" $ \a _ k x _ ->
    (M.lookup k a, a M.!? k, M.findWithDefault x k a, M.member k a, M.notMember k a, [a M.! j | j <- M.keys a])
  on "findWithDefault" $ \a _ k x _ -> M.findWithDefault x k a
  on "neighbours" $ \a _ k _ _ -> [near k a | near <- [M.lookupLT, M.lookupLE, M.lookupGT, M.lookupGE]]
  on "delete" $ \a _ k _ _ -> M.delete k a
  on "union" $ \a b _ _ _ -> M.union a b
  on "unions" $ \a b k x _ -> (M.unions [L.singleton k x, a, b], a <> b, mconcat [b, mempty, a])
  on "intersection" $ \a b _ _ _ -> M.intersection a b
  on "difference" $ \a b _ _ _ -> a M.\\ b
  on "restrictKeys" $ \a b _ _ _ -> M.restrictKeys a (M.keysSet b)
  on "withoutKeys" $ \a b _ _ _ -> M.withoutKeys a (M.keysSet b)
  on "compose" $ \a b _ _ _ -> M.compose a (M.mapWithKey const b)
  on "relations" $ \a b k _ _ ->
    [ (M.disjoint c d, M.isSubmapOf c d, M.isSubmapOfBy (<=) c d, c == d, compare c d)
    | let maps = [a, b, M.delete k a, M.union a b, b M.\\ a], c <- maps, d <- maps ]
  on "filter" $ \a _ _ _ _ -> M.filter even a
  on "filterWithKey" $ \a _ _ _ _ -> M.filterWithKey (\k _ -> even (number k)) a
  on "partition" $ \a _ k _ _ -> (M.partition even a, M.partitionWithKey (\j _ -> j < k) a)
  on "split" $ \a _ k _ _ -> (M.split k a, M.splitLookup k a, M.unions (M.splitRoot a))
  on "ends" $ \a _ _ _ _ -> (M.lookupMin a, M.lookupMax a, M.deleteMin a, M.deleteMax a)
  on "views" $ \a _ _ _ _ -> (M.minView a, M.maxView a, M.minViewWithKey a, M.maxViewWithKey a)
  on "find ends" $ \a _ k x _ -> let c = L.insert k x a in (M.findMin c, M.findMax c, M.deleteFindMin c, M.deleteFindMax c)
  on "mapKeys" $ \a _ _ _ _ -> M.mapKeys (\k -> key (number k `mod` 5) (number k)) a
  on "mapKeysMonotonic" $ \a _ _ _ _ -> M.mapKeysMonotonic (\k -> key (number k) 0) a
  on "foldr" $ \a _ _ x _ -> M.foldr const x a
  on "foldr'" $ \a _ _ x _ -> M.foldr' (flip seq) x a
  on "foldl" $ \a _ _ x _ -> M.foldl (const id) x a
  on "foldl'" $ \a _ _ x _ -> M.foldl' seq x a
  on "folds with keys" $ \a _ _ x _ ->
    ( M.foldrWithKey mix x a, M.foldrWithKey' mix x a, M.foldlWithKey (flip mix) x a, M.foldlWithKey' (flip mix) x a
    , M.foldMapWithKey (\k y -> [(k, y)]) a )
  on "lists" $ \a _ _ _ _ -> (M.elems a, M.keys a, M.assocs a, M.toDescList a, M.size a, M.null a)
  on "fused lists" $ \a _ _ _ _ -> (sum (M.elems a), take 2 (M.toDescList a), length (filter (even . number) (M.keys a)))
  on "Foldable" $ \a _ k x _ -> let c = L.insert k x a in (sum c, maximum c, minimum c, elem 3 c, foldr1 (-) c, length c)
  on "Functor" $ \a _ _ x _ -> x <$ fmap (+ 1) a
  on "Traversable" $ \a _ _ _ _ -> traverse (\x -> ([x], x + 1)) a
  on "NFData" $ \a _ _ _ _ -> rnf (L.mapKeys number a)
  on "Read" $ \a _ _ _ _ -> read (show (Just a)) `asTypeOf` Just a
  on "lifted" $ \a b _ _ _ -> (eq1 a b, compare1 a b, showsPrec1 11 a "", fst <$> readsPrec1 0 (show a) `asTypeOf` [(a, "")])
#ifdef ORDERED
  on "isProperSubmapOf" $ \a b k _ _ -> [M.isProperSubmapOf c a | c <- [a, b, M.delete k a]]
  on "positions" $ \a _ k _ i ->
    (M.lookupIndex k a, M.splitAt i a, [(M.findIndex j a, M.elemAt n a, M.deleteAt n a) | (n, j) <- zip [0 ..] (M.keys a)])
  on "antitone" $ \a _ k _ _ -> (M.takeWhileAntitone (< k) a, M.dropWhileAntitone (<= k) a, M.spanAntitone (< k) a)
#endif
#endif
