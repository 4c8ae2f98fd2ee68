-- The checks of one set module, which is imported as S.
-- `key` makes an element of a number and a tag, and `number` gives the number back.

-- | A list of elements, its set, another set, an element and a position.
on :: Show r => String -> ([Key] -> SET -> SET -> Key -> Int -> r) -> IO ()
on name f = check key (title ++ name) $ \(Sample a b k _ i) ->
  f (map fst a) (S.fromList (map fst a)) (S.fromList (map fst b)) k i
{-# NOINLINE on #-}

sets :: IO ()
sets = do
  on "insert" $ \_ a _ k _ -> (S.insert k a, S.delete k a, S.singleton k)
  on "alterF" $ \_ a _ k _ -> S.alterF (\present -> [present, not present]) k a
  on "member" $ \_ a _ k _ -> (S.member k a, S.notMember k a, S.size a, S.null a)
  on "neighbours" $ \_ a _ k _ -> [near k a | near <- [S.lookupLT, S.lookupLE, S.lookupGT, S.lookupGE]]
  on "union" $ \_ a b k _ -> (S.union a b, S.unions [S.singleton k, a, b], mconcat [b, mempty, a] <> S.singleton k)
  on "intersection" $ \_ a b _ _ -> (S.intersection a b, a S.\\ b)
  on "relations" $ \_ a b k _ ->
    [ (S.disjoint c d, S.isSubsetOf c d, S.isProperSubsetOf c d, c == d)
    | let all = [a, b, S.delete k a, S.union a b, b S.\\ a], c <- all, d <- all ]
  on "filter" $ \_ a _ k _ -> (S.filter (even . number) a, S.partition (< k) a)
  on "split" $ \_ a _ k _ -> (S.split k a, S.splitMember k a, S.unions (S.splitRoot a))
  on "ends" $ \_ a _ _ _ -> (S.minView a, S.maxView a, S.deleteMin a, S.deleteMax a)
  on "find ends" $ \_ a _ k _ -> let c = S.insert k a in (S.findMin c, S.findMax c, S.deleteFindMin c, S.deleteFindMax c)
  on "map" $ \_ a _ _ _ -> (S.map (\k -> key (number k `mod` 5) (number k)) a, S.mapMonotonic (\k -> key (number k) 0) a)
  on "folds" $ \_ a _ _ _ -> (S.foldr (:) [] a, S.foldr' (:) [] a, S.foldl (flip (:)) [] a, S.foldl' (flip (:)) [] a)
  on "lazy folds" $ \_ a _ k _ -> let c = S.insert k a in (S.fold const undefined c, S.foldl (const id) undefined c)
  on "lists" $ \_ a _ _ _ -> (S.elems a, S.toDescList a, sum (map number (S.toList a)), take 2 (S.toAscList a))
  on "fromAscList" $ \ks a _ _ _ -> (S.fromList (sort ks), S.fromAscList (sort ks), S.fromDistinctAscList (S.toList a))
  on "Read" $ \_ a _ _ _ -> read (show (Just a)) `asTypeOf` Just a
  on "showTree" $ \ks _ _ k _ ->
    [S.showTreeWith hang wide (S.delete k (foldr S.insert S.empty ks)) | hang <- [False, True], wide <- [False, True]]
#ifdef ORDERED
  on "compare" $ \_ a b k _ -> [compare a c | c <- [a, b, S.delete k a]]
  on "fromDescList" $ \ks a _ _ _ -> (S.fromDescList (reverse (sort ks)), S.fromDistinctDescList (S.toDescList a))
  on "positions" $ \_ a _ k i ->
    (S.lookupIndex k a, S.splitAt i a, [(S.findIndex j a, S.elemAt n a, S.deleteAt n a) | (n, j) <- zip [0 ..] (S.elems a)])
  on "antitone" $ \_ a _ k _ -> (S.takeWhileAntitone (< k) a, S.dropWhileAntitone (<= k) a, S.spanAntitone (< k) a)
  on "products" $ \_ a b _ _ -> (S.cartesianProduct a b, S.disjointUnion a b, S.powerSet (S.take 4 a))
  on "Foldable" $ \_ a _ k _ -> (S.lookupMin a, S.lookupMax a, foldMap (: []) a, elem k a, length a)
#endif
