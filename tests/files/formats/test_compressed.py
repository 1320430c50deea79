"""Compressed files as their specifications allow them, and as damage leaves them."""

import bz2
import gzip
import io
import lzma
import random
import zlib
from importlib import import_module

import pytest
from support import call, filters, rg, texts, warnings

from rf.core.failure import Damaged
from rf.files.formats import decompress

zstd = import_module(decompress.ZSTD)
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
FIRST, SECOND = b"first\n" * 40, b"a needle\n" + b"filler\n" * 40


def named(name, data):
    with gzip.GzipFile(name, "wb", fileobj=(buffer := io.BytesIO()), mtime=0) as file:
        file.write(data)
    return buffer.getvalue()


def flipped(data, at):
    changed = bytearray(data)
    changed[at] ^= 0xFF
    return bytes(changed)


def with_long_window(data):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


@pytest.mark.parametrize("words", [["app.log.gz"], ["-a"], ["-uuu"]])
def test_a_file_that_rg_lists_for_its_header_is_shown_unpacked(tree, ripgrep, words):
    tree.write({"app.log.gz": named("app.log", b"app failed\n" * 40)})
    envelope = call("content", "app", *words)
    assert filters(envelope) == {name: [] for name in rg("-l", "app", *words)} == {"app.log.gz": []}
    assert (envelope["data"][0]["count"], texts(envelope)[0]) == (40, "app failed")


def test_its_header_is_no_complete_answer_if_the_rest_is_past_the_limit(tree):
    tree.write({"app.log.gz": named("app.log", b"app failed\n" * 400)})
    envelope = call("content", "app", "app.log.gz", "--max-filesize", "1K")
    assert (envelope["meta"]["complete"], "--max-filesize" in warnings(envelope)["UNREADABLE"]["msg"]) == (False, True)


WHOLE = {
    **{f"streams.{suffix}": pack(b"") + pack(FIRST) + pack(SECOND) for suffix, pack in PACKERS.items()},
    "padded.xz": lzma.compress(FIRST) + bytes(40_000) + lzma.compress(SECOND) + bytes(4),
    "padded.gz": gzip.compress(FIRST + SECOND) + bytes(512),
    "skippable.zst": b"\x5a\x2a\x4d\x18\3\0\0\0abc" + zstd.compress(FIRST + SECOND),
    "long.zst": with_long_window(FIRST + SECOND),
    "tuned.lzma": lzma.compress(FIRST + SECOND, lzma.FORMAT_ALONE, filters=[{"id": lzma.FILTER_LZMA1, "lc": 0}]),
}


@pytest.mark.parametrize("name", WHOLE)
def test_every_stream_of_a_file_is_read(tree, name):
    tree.write({name: WHOLE[name]})
    envelope = call("content", "needle")
    assert (filters(envelope), envelope["data"][0]["matches"][0]["line"]) == ({name: ["compressed"]}, 41)
    assert call("content", "absent")["warnings"] == []


def test_rg_is_not_offered_for_a_window_that_its_zstd_refuses(tree):
    tree.write({"long.zst": WHOLE["long.zst"]})
    assert call("content", "needle")["commands"] == ["rf show long.zst:41 --json"]


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_damaged_later_stream_is_named(tree, suffix):
    pack = PACKERS[suffix]
    tree.write({f"a.{suffix}": pack(FIRST) + flipped(pack(SECOND), 1)})
    assert list(warnings(call("content", "needle"))) == ["UNREADABLE"]
    assert call("content", "first")["data"][0]["count"] == 40


def with_a_bad_block(data):
    packer = zlib.compressobj(wbits=31)
    return packer.compress(data) + packer.flush(zlib.Z_FULL_FLUSH) + b"\xff" * 30


DAMAGED = {
    "checksum.gz": flipped(gzip.compress(SECOND), -6),
    "cut.gz": gzip.compress(SECOND)[:-9],
    "block.gz": with_a_bad_block(SECOND),
    "wide.gz": with_a_bad_block(SECOND.decode().encode("utf-16le")),
    "garbage.gz": gzip.compress(SECOND) + b"<!-- served in 3 ms -->",
    "checksum.bz2": flipped(bz2.compress(SECOND), -3),
    "index.xz": flipped(lzma.compress(SECOND), -14),
}


@pytest.mark.parametrize("flags", [[], ["-U"], ["-z"]])
@pytest.mark.parametrize("name", DAMAGED)
def test_what_precedes_the_damage_is_searched(tree, name, flags):
    tree.write({name: DAMAGED[name]})
    envelope = call("content", r"a\sneedle", *flags)
    assert (texts(envelope), warnings(envelope)["DAMAGED_SKIPPED"]["files"]) == (["a needle"], [name])


def test_show_says_where_the_damage_is(tree):
    tree.write({"a.gz": with_a_bad_block(b"one\ntwo")})
    assert call("show", "a.gz")["data"][0]["lines"] == ["one", "two", "[the file is damaged here]"]


@pytest.mark.parametrize("size", [1, 65_535, 65_536, 200_001])
def test_each_byte_before_the_damage_comes_once(size):
    data, found = bytes(random.Random(size).choices(b"abcdefgh\n", k=size)), []
    with pytest.raises(Damaged):
        for piece in decompress.pieces(decompress.GZIP, lambda: io.BytesIO(with_a_bad_block(data)).read):
            found.append(piece)
    assert b"".join(found) == data
