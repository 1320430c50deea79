"""Prose in each common code page, as iconv writes it."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import call, filters, texts


def samples():
    """Each paragraph's lines, with a code page that its language is saved in."""
    for paragraph in (Path(__file__).parent / "prose.txt").read_text(encoding="utf-8").split("= ")[1:]:
        pages, *lines = paragraph.splitlines()
        for page in pages.split():
            yield page, lines


def iconv(text, page):
    return subprocess.run(
        ["iconv", "-f", "UTF-8", "-t", page], input=text.encode(), capture_output=True, check=True
    ).stdout


def word_of(line):
    """The longest that isn't ASCII. Where there are no spaces, a few characters."""
    word = max((word.strip(".,") for word in line.split() if not word.isascii()), key=len)
    return word[2:5] if len(word) > 14 else word


def shares(tree, whole_paragraph):
    """Of the files: where a word is found, where its line is readable, and where that of an ASCII match is."""
    results = []
    for page, lines in samples():
        for line in lines[:1] if whole_paragraph else lines:
            others = [each for each in lines if each != line and whole_paragraph]
            tree.write({"a.txt": iconv("".join(f"{each}\n" for each in [f"NOTE {line}", *others]), page)})
            by_word, by_ascii = texts(call("content", "-F", word_of(line))), texts(call("content", "NOTE"))
            results.append((bool(by_word), f"NOTE {line}" in by_word, by_ascii == [f"NOTE {line}"]))
            if not all(results[-1]):
                print(page, results[-1], by_word, by_ascii)
    print(len(results), "files:", [sum(column) for column in zip(*results, strict=True)])
    return [sum(column) / len(results) for column in zip(*results, strict=True)]


@pytest.mark.skipif(not shutil.which("iconv"), reason="needs iconv")
@pytest.mark.parametrize("whole_paragraph", [True, False])
def test_a_word_is_found_in_97_percent_of_files_and_readable_in_95(tree, whole_paragraph):
    found, readable, readable_by_ascii = shares(tree, whole_paragraph)
    assert found >= 0.97
    assert readable >= 0.95
    assert readable_by_ascii >= 0.95 or not whole_paragraph  # one line is too little for the detector alone


@pytest.mark.parametrize("pattern", ["Gr.*e aus", r"Gr\w+e", r"^\w{5} ", "r[^a-z]{2}e", r"\p{Ll}{4}\s"])
def test_wildcards_and_classes_cross_the_letters_of_a_code_page(tree, pattern):
    tree.write({"a.txt": "Grüße aus Köln\n".encode("cp1252")})
    envelope = call("content", pattern)
    assert (filters(envelope), texts(envelope)) == ({"a.txt": ["encoding"]}, ["Grüße aus Köln"])


def test_a_class_of_one_script_does_not_match_the_letters_of_another(tree):
    french, russian = "Les élèves sont rentrés à côté de la forêt gelée.", "Утром погода наладилась, и паром пошёл."
    tree.write({"fr.txt": french.encode("cp1252"), "ru.txt": russian.encode("koi8-r")})
    assert texts(call("content", "[а-я]+")) == texts(call("content", r"\p{Cyrillic}")) == [russian]
    assert call("content", r"\p{Han}")["data"] == []


def test_an_ascii_match_stays_a_default_row_and_its_column_counts_characters(tree):
    tree.write({"a.h": "// 这一行说明下面的常量\n/* 同时在线的用户数量上限 */ MAX_USERS\n".encode("gbk")})
    (row,) = call("content", "-B1", "MAX_USERS")["data"]
    (match,) = row["matches"]
    assert (row["hidden_by"], match["column"], match["before"]) == ([], 19, ["// 这一行说明下面的常量"])


@pytest.mark.parametrize("line", ["Copyright © 2003 Example", "François Pinard, 2003", "2003: £5 or €5"])
def test_a_lone_sign_or_accent_is_shown_as_western(tree, line):
    tree.write({"a.txt": line.encode("cp1252")})
    assert texts(call("content", "2003")) == [line]


def test_utf8_with_a_stray_byte_is_not_shown_in_a_code_page(tree):
    tree.write({"a.txt": "key größer ".encode() + b"\xff\n"})
    assert texts(call("content", "key")) == ["key größer \ufffd"]


def test_a_secret_in_a_code_page_is_masked(tree):
    tree.write({".env": "PASSWORD=größtes-geheimnis\n".encode("cp1252")})
    assert texts(call("content", "PASSWORD")) == ["PASSWORD=[masked]"]


@pytest.mark.parametrize(
    ("page", "line", "word"),
    [
        ("SHIFT_JIS", "範囲は10〜20です", "10〜20"),
        ("CP860", "o meu coração", "coração"),
        ("ISO-8859-14", "ei ŵyr", "ŵyr"),
    ],
)
def test_a_literal_is_found_in_a_rarer_code_page(tree, page, line, word):
    tree.write({"a.txt": iconv(f"{line}\n", page)})
    assert texts(call("content", word)) == [line]


def test_iso_2022_jp_may_begin_anywhere_in_a_file(tree):
    tree.write({"a.txt": iconv("plain filler line\n" * 4000 + "これは日本語です\n", "ISO-2022-JP")})
    assert texts(call("content", "日本語")) == call("show", "a.txt:4001-")["data"][0]["lines"] == ["これは日本語です"]


def test_a_short_western_line_that_holds_the_word_is_read_as_western(tree):
    tree.write({"a.txt": iconv("größer naïve\n", "CP1252")})
    assert texts(call("content", "größer")) == ["größer naïve"]
