{-# LANGUAGE CPP #-}
module Inputs.StrictMap (storing) where

import qualified Data.Map as L
import qualified Data.Map.Strict as M
import           Data.List (sortOn)
import           Inputs.Watched

#define ORDERED
#define MAP M.Map Key

type Key = Tagged

key = Tagged
number (Tagged n _) = n
title = "Map.Strict."

#include "MapChecks.inc"
