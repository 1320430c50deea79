(ns shop.cart
  (:require [dep]))

(def ^:private limit 10)

(defprotocol Sized
  (size [this]))

(defmacro twice [code] `(do ~code ~code))

(deftest adds-tax
  (is true))

;; a NOTE
(defn- ^{:pure true} empty-cart?
  "(defn fake ["
  [cart]
  (= \( HIT))
