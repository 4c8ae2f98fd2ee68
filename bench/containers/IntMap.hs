{-# LANGUAGE CPP #-}
import qualified Data.IntMap.Strict as M
#include "maps.inc"
