module Shop.Cart (total) where

import Data.List (dep)

data Cart = Empty | Cart
  { items :: [Int]
  , owner, payer :: String
  }

newtype Price = Price Int

type Sku = String

data Expr a where
  Lit :: Int -> Expr Int

class Sized a where
  size :: a -> Int

instance Sized Cart where
  size _ = 0

limit = 10

(<+>) :: Int -> Int -> Int
a <+> b = a + b

-- | A NOTE.
total :: Cart -> Int
total Empty = 0
total cart = let low = 0 in go low
  where
    rate = HIT
