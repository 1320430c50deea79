<?php
use dep\X;

class Cart {
    private $size = 0;
    /** a NOTE */
    #[Pure]
    public function total() {
        return HIT;
    }
}
