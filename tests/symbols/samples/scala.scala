package shop.billing

import shop.dep

trait Sized {
  type Unit
  val limit: Int
  def size: Int
}

case class Item(sku: String, price: Int)

enum Color:
  case Red, Green
  case Mixed(parts: Int)

given ordering: Ordering[Item] = ???

object Cart {
  val Empty = new Cart(0, 1)
  val (low, high) = (1, 2)
}

class Cart(val owner: Int, seed: Int) extends Sized {
  var items = List.empty[Item]

  /** A NOTE. */
  @inline
  def total(tax: Int): Int = {
    val sum = HIT
    sum
  }
}
