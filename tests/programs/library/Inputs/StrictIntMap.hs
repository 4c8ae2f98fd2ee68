{-# LANGUAGE CPP #-}
module Inputs.StrictIntMap (storing) where

import qualified Data.IntMap as L
import qualified Data.IntMap.Strict as M
import           Data.List (sortOn)
import           Inputs.Watched

#define MAP M.IntMap

type Key = Int

key n _ = n :: Int
number n = n :: Int
title = "IntMap.Strict."

#include "MapChecks.inc"
