const dep = @import("std");

pub const limit = 10;
var counter: u32 = 0;

const Color = enum { red, green };
const Failure = error{SoldOut};
extern fn puts(text: [*]const u8) c_int;

test "adds tax" {
    const local = 1;
}

fn List(comptime T: type) type {
    return struct {
        len: usize,
        fn push() void {}
    };
}

pub const Cart = struct {
    items: []u32,

    /// A NOTE.
    pub fn total(self: Cart) u32 {
        const sum = HIT;
        return sum;
    }
};
