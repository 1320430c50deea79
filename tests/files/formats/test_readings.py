"""The readings beyond rg's: encodings, archives, and the limits on large files."""

import gzip
import lzma
import os
import random

import pytest
from support import call, filters, follow, texts, warnings

from rf.app.cli.process import environment
from rf.core.request import Query, Request
from rf.match.pattern import compile_query
from rf.match.regex import engine_named
from rf.search.reader import Reader

MIB = 1 << 20


def encoding_of(envelope):
    return envelope["data"][0]["hidden_by"][-1]["encoding"]


@pytest.mark.parametrize(
    ("line", "word", "codec", "name"),
    [
        ("Straße = 1", "Straße", "cp1252", "windows-1252"),
        ("\b\b\b\bcafé", "café", "cp1252", "windows-1252"),
        ("ends with é", "é", "cp1252", "windows-1252"),
        ("x = 'привет'", "привет", "cp1251", "windows-1251"),
        ("// 日本語のコメント", "コメント", "cp932", "shift_jis"),
        ("# 汉语注释", "汉语", "gbk", "gbk"),
        ("# 臺灣註解", "臺灣", "big5", "big5"),
        ("# 한국어 주석", "한국어", "cp949", "euc-kr"),
        ("Set-Item needle", "needle", "utf-16-le", "utf-16le"),
        ("Set-Item needle", "needle", "utf-16-be", "utf-16be"),
        ("一些中文，没有别的", "中文", "utf-16-le", "utf-16le"),
    ],
)
def test_text_in_another_encoding_is_found_and_shown_decoded(tree, line, word, codec, name):
    tree.write({"a.txt": f"\n{line}".encode(codec)})
    envelope = call("content", word)
    assert (filters(envelope), encoding_of(envelope), texts(envelope)) == ({"a.txt": ["encoding"]}, name, [line])
    assert call("content", word, "--skip", "encoding")["data"] == []


@pytest.mark.parametrize(
    "text",
    [
        "Настройки сохраняются сами. " * 40 + "DB_HOST",
        "設定は自動的に保存されます。" * 900 + "\nDB_HOST",
        "Привет, мир DB_HOST и все остальные тоже тут",
    ],
)
def test_utf16_that_begins_with_little_ascii(tree, text):
    tree.write({"a.txt": text.encode("utf-16-le")})
    assert encoding_of(call("content", "DB_HOST")) == "utf-16le"


def test_a_code_page_is_noticed_far_into_a_file(tree):
    tree.write({"a.txt": b"plain text\n" * 40_000 + "Müller\n".encode("cp1252")})
    assert call("content", "Müller")["data"][0]["matches"][0]["line"] == 40_001


def test_valid_utf8_is_never_read_in_a_code_page(tree):
    tree.write({"a.txt": "é\n"})
    assert call("content", "Ã©")["data"] == []


def test_a_reading_costs_nothing_where_it_cannot_matter():
    reader = Reader(Request(environment(), query=Query(("plain",))))
    assert reader.passes == reader.prefilter.passes
    assert [variant.filters for variant in compile_query(Query(("plain",)), engine_named()).forms] == [(), ("case",)]
    assert [variant.filters for variant in compile_query(Query(("1$",)), engine_named()).forms] == [(), ("crlf",)]


def test_no_empty_line_is_invented_inside_a_cr_lf(tree):
    tree.write({"full.txt": "a\r\nb\r\n", "gap.txt": "a\r\n\r\nb\r\n"})
    envelope = call("content", "^$")
    assert (filters(envelope), envelope["data"][0]["count"]) == ({"gap.txt": ["crlf"]}, 1)


def test_only_literal_runs_are_normalised(tree):
    tree.write({"bare.txt": "cafe\n", "mac.txt": "cafe\u0301e\u0301!\n"})
    assert call("content", "caf[éè]")["data"] == []
    assert filters(call("content", "café+!")) == {"mac.txt": ["normalization"]}


def test_the_bytes_of_utf16_characters_are_not_taken_for_appended_text(tree):
    tree.write({"a.txt": "一\n".encode("utf-16")})  # 00 4E, and 4E is N
    assert call("content", "N")["data"] == []


def test_random_binary_files_never_match_through_an_encoding(tree):
    bytes_of = random.Random(1).randbytes
    tree.write({f"{size}-{copy}.bin": bytes_of(size) for size in (100, 300, 5000, 70_000) for copy in range(60)})
    for pattern in ("é", "я", "日", "[一-龥]", "ab", "é|한"):
        assert not any("encoding" in each for each in filters(call("content", "--all", "-l", pattern)).values())


def test_an_archive_is_known_by_its_first_bytes(tree):
    packed = gzip.compress(b"needle " * 50)
    tree.write({"a.gz": packed, "b.dat": packed, "c.gz": "needle", "d.tar.xz": lzma.compress(b"name\0\0\0\0needle\n")})
    assert filters(call("content", "needle")) == {
        "a.gz": ["compressed"],
        "b.dat": ["compressed"],
        "c.gz": [],
        "d.tar.xz": ["binary", "compressed"],
    }


def test_the_raw_bytes_of_an_archive_are_not_searched(tree):
    with gzip.GzipFile("needle.txt", "wb", fileobj=open("a.gz", "wb", buffering=0)) as archive:
        archive.write(b"other\n")
    assert call("content", "needle")["data"] == []


def test_a_cut_archive_keeps_its_match_and_says_that_it_is_broken(tree):
    packed = gzip.compress(b"needle\n" + random.Random(1).randbytes(5000).hex().encode())
    tree.write({"a.gz": packed[:-2000], "b.zst": b"\x28\xb5\x2f\xfd"})
    envelope = call("content", "needle")
    assert (texts(envelope), warnings(envelope)["DAMAGED_SKIPPED"]["files"]) == (["needle"], ["a.gz", "b.zst"])
    assert envelope["meta"]["complete"]
    empty = call("content", "absent")
    assert (list(warnings(empty)), empty["meta"]["complete"]) == (["UNREADABLE"], False)
    tree.write({"c.lz4": b"\x04\x22\x4d\x18"})
    assert warnings(call("content", "-z", "needle"))["UNREADABLE"]["files"] == ["c.lz4"]


def test_a_large_binary_is_read_only_when_there_would_be_no_other_row(tree):
    tree.write({"app.db": bytes(2 * MIB) + b"needle"})
    assert filters(call("content", "needle")) == {"app.db": ["binary"]}
    tree.write({"a.py": "needle"})
    envelope = call("content", "needle")
    assert (filters(envelope), envelope["meta"]["complete"]) == ({"a.py": []}, True)
    assert set(filters(follow(warnings(envelope)["LARGE_SKIPPED"]["command"]))) == {"a.py", "app.db"}


def test_the_size_limit_spares_what_the_baseline_reads(tree):
    text = b"padding\n" * 1000 + b"needle\n"
    tree.write({".ignore": "ignored\n", "ignored": text, "listed": text, "a.gz": gzip.compress(text)})
    envelope = call("content", "needle", "--max-filesize", "1K")
    assert (filters(envelope), warnings(envelope)["LARGE_SKIPPED"]["files"]) == ({"listed": []}, ["a.gz", "ignored"])
    assert len(call("content", "needle", "--max-filesize", "1K", "-z", "-u")["data"]) == 3
    assert not call("content", "absent", "--max-filesize", "1K")["meta"]["complete"]


def test_a_link_is_reported_only_if_it_leads_out_to_something_searchable(tree):
    tree.write(
        {
            "lib/a.py": "needle",
            "text": "needle",
            "program": b"\x7fELF\0\0\0\0",
            "app/in.txt": "",
            "app/.ignore": "skipped\n",
        }
    )
    os.chdir("app")
    links = {
        "folder": "../lib",
        "file": "../text",
        "python": "../program",
        "inside": "in.txt",
        "skipped": "../lib",
        "broken": "no",
    }
    for name, target in links.items():
        os.symlink(target, name)
    envelope = call("content", "needle")
    skipped = warnings(envelope)["SYMLINK_SKIPPED"]
    assert (skipped["files"], envelope["meta"]["complete"]) == (["file", "folder", "skipped"], False)
    assert " -L " in envelope["commands"][0]
    assert filters(follow(skipped["command"])) == {"file": [], "folder/a.py": [], "skipped/a.py": ["ignore"]}
    assert call("content", "needle", "-g", "!{f,s}*")["warnings"] == []


def test_no_link_is_followed_out_of_the_root(tree, monkeypatch):
    tree.write({"outside/a.txt": "needle", "root": None})
    os.chdir("root")
    os.symlink("../outside", "link")
    monkeypatch.setenv("RF_ROOT", ".")
    envelope = call("content", "-L", "needle")
    assert (envelope["data"], envelope["commands"], envelope["meta"]["complete"]) == ([], [], False)


def test_an_empty_submodule_and_a_sparse_checkout_are_not_checked_out(tree):
    tree.init().commit("one", {"kept/a": "", "away/b": "needle", ".gitmodules": '[submodule "z"]\n\tpath = kept/z\n'})
    tree.write({"kept/z": None, "kept/merely-empty": None})
    assert warnings(call("content", "needle"))["NOT_CHECKED_OUT"]["files"] == ["kept/z"]
    os.rmdir("kept/z")
    tree.git("sparse-checkout", "set", "kept")
    assert not call("content", "needle")["meta"]["complete"]
    assert call("content", "needle", "kept")["meta"]["complete"]
    tree.git("sparse-checkout", "disable")
    assert call("content", "needle")["meta"]["complete"]
