<?php
define('SHOP_ROOT', '/srv');
class Cart {
    public function __construct(private int $size, $plain) {
        define("LATE", 1);
    }
}
it('adds tax', function () {
});
