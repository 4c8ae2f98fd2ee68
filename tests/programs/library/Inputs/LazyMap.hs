{-# LANGUAGE CPP #-}
module Inputs.LazyMap (storing, common) where

import           Control.DeepSeq
import           Data.Functor.Classes
import qualified Data.Map as L
import qualified Data.Map.Lazy as M
import           Data.List (sortOn)
import           Inputs.Watched

#define COMMON
#define ORDERED
#define MAP M.Map Key

type Key = Tagged

key = Tagged
number (Tagged n _) = n
title = "Map.Lazy."

#include "MapChecks.inc"
