{-# LANGUAGE CPP #-}
module Inputs.LazyIntMap (storing, common) where

import           Control.DeepSeq
import           Data.Functor.Classes
import qualified Data.IntMap as L
import qualified Data.IntMap.Lazy as M
import           Data.List (sortOn)
import           Inputs.Watched

#define COMMON
#define MAP M.IntMap

type Key = Int

key n _ = n :: Int
number n = n :: Int
title = "IntMap.Lazy."

#include "MapChecks.inc"
