{-# LANGUAGE CPP #-}
import qualified Data.IntSet as S
#include "sets.inc"
