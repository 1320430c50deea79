pragma solidity ^0.8.20;

import "./dep.sol";

uint256 constant LIMIT = 10;
type Price is uint128;
error SoldOut(uint256 id);

interface ISized {
    function size() external view returns (uint256);
}

library Maths {}

contract Cart is ISized {
    struct Item {
        uint256 price;
    }
    enum State { Open, Paid }
    event Paid(address buyer);
    mapping(address => uint256) public balances;

    constructor() {}
    receive() external payable {}

    modifier onlyOwner() {
        _;
    }

    /// A NOTE.
    function total(uint256 tax) public view returns (uint256) {
        uint256 sum = HIT;
    }
}
