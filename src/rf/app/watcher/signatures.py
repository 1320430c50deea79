"""Bloom signatures of the 4- and 6-grams of each file, stored bit-sliced, so that one look-up tests many files."""

import math
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rf.app.watcher.needs import Need

T = TypeVar("T")
Bits = NDArray[np.bool_]

# A signature has 2**order bits. A gram's bit is the top `order` bits of its hash.
LEAST_ORDER, MOST_ORDER = 8, 22
WIDE_ORDER = 17  # up to here, 64 files share each word; beyond, the unused rest of a word would cost too much
DENSITY, DENSE_ORDER = 0.3, 16  # the share of its bits that a signature of this order or more may have set
# Each factor's low zero bits push the bytes beyond the gram out of the product.
FACTORS = {6: np.uint64(0xC2B2AE3D27D5 << 16), 4: np.uint64(0x9E3779B1 << 32)}
ZERO = np.uint16(0)
PIECE = 1 << 14  # grams that are hashed at once, to stay in the processor's cache
MOST_GRAMS = 16  # of each length, for one string; more would rule out no more


def _words(padded: bytes, start: int, count: int) -> NDArray[np.uint64]:
    """The 8 bytes at each offset."""
    return np.ndarray((count,), "<u8", padded, start, (1,))


def _most_density(order: int) -> float:
    """Small files are many and their bits are cheap, so that is where false candidates are best avoided."""
    return DENSITY * min(1.0, math.exp2((order - DENSE_ORDER) / 4))


class Signer:
    """Its buffers are kept, since fresh memory costs more than the hashing does."""

    def __init__(self) -> None:
        self.words, self.hashes = np.empty(PIECE, np.uint64), np.empty(PIECE, np.uint64)
        self.tables = np.empty(1 << MOST_ORDER, np.bool_), np.empty(1 << MOST_ORDER, np.bool_)

    def signature(self, text: bytes) -> Bits:
        """Of a folded text, in as few bits as keep it sparse. It is valid until the next call."""
        order = min(max((3 * len(text)).bit_length(), DENSE_ORDER), MOST_ORDER)
        table, spare = self.tables
        bits, padded, shift = table[: 1 << order], text + bytes(8), np.uint64(64 - order)
        bits.fill(False)
        for start in range(0, len(text), PIECE):  # the grams that run into the padding do no harm
            count = min(PIECE, len(text) - start)
            words, hashes = self.words[:count], self.hashes[:count]
            words[:] = _words(padded, start, count)
            for factor in FACTORS.values():
                np.right_shift(np.multiply(words, factor, hashes), shift, hashes)
                bits[hashes.view(np.int64)] = True
        for smaller in reversed(range(LEAST_ORDER, order)):
            halved = np.not_equal(bits.view(np.uint16), ZERO, spare[: len(bits) // 2])
            if np.count_nonzero(halved) > _most_density(smaller) * len(halved):
                break
            bits, table, spare = halved, spare, table
        return bits


def _grams(string: bytes) -> NDArray[np.uint64]:
    """The hashes of some of its grams, spread over it, and the longer ones first."""
    padded, hashes = string + bytes(8), []
    for length, factor in FACTORS.items():
        count = max(0, len(string) - length + 1)
        hashes.append(_words(padded, 0, count)[:: count // MOST_GRAMS + 1] * factor)
    return np.concatenate(hashes)


class Slot(NamedTuple):
    shelf: "Shelf[Any]"
    number: int


class Shelf(Generic[T]):
    """The signatures of one size. Each row holds as many as its words have bits."""

    def __init__(self, order: int) -> None:
        self.order = order
        self.rows: NDArray[Any] = np.zeros((0, 1 << order), "<u8" if order <= WIDE_ORDER else "u1")
        self.width = 8 * self.rows.itemsize
        self.owners: list[T | None] = []
        self.free: list[int] = []

    def add(self, owner: T, bits: Bits) -> Slot:
        word = self.rows.dtype.type
        if self.free:
            number = self.free.pop()
            self.rows[number // self.width] &= ~word(1 << number % self.width)
            self.owners[number] = owner
        else:
            number = len(self.owners)
            if number == len(self.rows) * self.width:  # in place: a copy would double the memory for a moment
                self.rows.resize((len(self.rows) + 1, 1 << self.order), refcheck=False)
            self.owners.append(owner)
        # Only one byte of each word changes.
        place = number % self.width
        column = self.rows[number // self.width].view(np.uint8)[place // 8 :: self.rows.itemsize]
        column |= bits.view(np.uint8) * np.uint8(1 << place % 8)
        return Slot(self, number)

    def remove(self, number: int) -> None:
        self.owners[number] = None
        self.free.append(number)

    def holding(self, need: Need, grams: dict[bytes, NDArray[np.uint64]]) -> list[T]:
        found = self._test(need, grams)
        if not found.any():
            return []
        numbers = np.unpackbits(found.view(np.uint8), bitorder="little").view(np.bool_)[: len(self.owners)].nonzero()[0]
        return [owner for number in numbers.tolist() if (owner := self.owners[number]) is not None]

    def _test(self, need: Need, grams: dict[bytes, NDArray[np.uint64]]) -> NDArray[Any]:
        if isinstance(need, bytes):
            if need not in grams:
                grams[need] = _grams(need)
            columns = (grams[need] >> np.uint64(64 - self.order)).view(np.int64)
            return np.asarray(np.bitwise_and.reduce(self.rows.take(columns, axis=1), axis=1))
        joint, parts = need
        found = np.zeros(len(self.rows), self.rows.dtype)
        if joint == "all":
            found = ~found
        for part in parts:
            found = found & self._test(part, grams) if joint == "all" else found | self._test(part, grams)
        return found


class Index(Generic[T]):
    def __init__(self) -> None:
        self.shelves: dict[int, Shelf[T]] = {}
        self.signer = Signer()
        self.bytes = 0  # of the signatures in use

    def add(self, owner: T, text: bytes) -> Slot:
        bits = self.signer.signature(text)
        order = len(bits).bit_length() - 1
        if order not in self.shelves:
            self.shelves[order] = Shelf(order)
        self.bytes += len(bits) // 8
        return self.shelves[order].add(owner, bits)

    def remove(self, slot: Slot) -> None:
        self.bytes -= (1 << slot.shelf.order) // 8
        slot.shelf.remove(slot.number)

    def holding(self, need: Need) -> list[T]:
        """The owners of all the texts that have what is needed, and of a few more."""
        grams: dict[bytes, NDArray[np.uint64]] = {}
        return [owner for shelf in self.shelves.values() for owner in shelf.holding(need, grams)]
