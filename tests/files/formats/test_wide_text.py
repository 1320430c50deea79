"""UTF-32, UTF-16 amid other bytes, byte order marks and line ends."""

import io
import random

import pytest
from support import call, filters, paths_in, shell, texts

from rf.files.formats import text


def lines_of(envelope):
    return [(match["line"], match["text"]) for row in envelope["data"] for match in row["matches"]]


def whole_text(data, name="a.txt"):
    read = next(text.parts(io.BytesIO(data), name, 0)).open()
    return b"".join(iter(lambda: read(1 << 16), b"")).decode(errors="replace")


@pytest.mark.parametrize("codec", ["utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_utf32(tree, codec, mark):
    data = f"{mark}first\nlimit = 五\n".encode(codec)
    tree.write({"a.txt": data})
    envelope = call("content", "^first|limit")
    assert envelope["data"][0]["hidden_by"] == [{"filter": "encoding", "encoding": codec}]
    assert lines_of(envelope) == [(1, "first"), (2, "limit = 五")]
    assert whole_text(data) == "first\nlimit = 五\n"


@pytest.mark.parametrize("codec", ["utf-16le", "utf-16be"])
@pytest.mark.parametrize("plain", ["one\n", "four\n", "a plain line\n" * 9001])
@pytest.mark.parametrize("line", ["needle", "\ufeffneedle", "東京の needle", "Привет needle"])
def test_utf16_appended_to_plain_text_at_any_alignment(tree, codec, plain, line):
    wide = f"{line}\r\n".encode(codec)
    tree.write({"a.txt": plain.encode() + wide + b"plain needle\n" + wide})
    envelope, first, shown = call("content", "needle"), plain.count("\n") + 1, line.lstrip("\ufeff")
    assert envelope["data"][0]["hidden_by"] == [{"filter": "encoding", "encoding": codec}]
    assert lines_of(envelope) == [(first, shown), (first + 1, "plain needle"), (first + 2, shown)]
    assert whole_text(plain.encode() + wide) == f"{plain}{shown}\r\n"


@pytest.mark.parametrize("codec", ["utf-16le", "utf-16be"])
@pytest.mark.parametrize("offset", [300, 301, 65_531, 200_000])
@pytest.mark.parametrize(
    ("string", "pattern"),
    [("ProxyHost", "ProxyHost"), ("Имя сервера", "сервера"), ("服务器地址", "服务器"), ("id 4711-08", r"\d{4}-\d\d")],
)
def test_utf16_inside_a_binary(tree, codec, offset, string, pattern):
    junk = random.Random(1).randbytes(offset - 8)
    tree.write({"app.dll": b"MZ\0\0" + junk + bytes(4) + string.encode(codec) + b"\0\0\0\x90\x80"})
    envelope = call("content", pattern)
    assert (filters(envelope), texts(envelope)) == ({"app.dll": ["binary", "encoding"]}, [string])


def test_an_appended_line_is_found_though_its_first_bytes_look_like_plain_text(tree):
    tree.write({"a.txt": b"plain\n" + "上海\r\n".encode("utf-16le")})
    assert "encoding" in filters(call("content", "上海"))["a.txt"]


def test_plain_l_leaves_out_a_binary_with_utf16(tree):
    tree.write({"app.dll": b"MZ\x90\0\3" + bytes(300) + "ProxyHost".encode("utf-16le") + b"\0\0\1\2"})
    assert shell("rf content -l ProxyHost") == shell("rf content -l ProxyHost app.dll") == b""
    assert call("content", "ProxyHost", "--skip", "binary")["data"] == []
    assert filters(call("content", "proxyhost")) == {"app.dll": ["binary", "case", "encoding"]}


@pytest.mark.parametrize("line", ["x = 1\0", "xy = 1\0", "\0x = 1", "\0xy = 1", "# naïve\0"])
@pytest.mark.parametrize("lead", ["", "\n"])
def test_source_with_a_stray_nul_beside_a_line_end_keeps_its_symbols(tree, lead, line):
    tree.write({"a.py": f"{lead}import os\n{line}\n\ndef total(items):\n    return sum(items)\n"})
    assert call("def", "total")["data"][0]["symbols"][0]["body"] == ["def total(items):", "    return sum(items)"]
    assert call("content", "total")["meta"]["headline"].startswith("1 file matches")


def test_a_stray_nul_is_no_utf16(tree):
    tree.write({"a.log": "started\nthe needle\0 is here\nend\n", "b.log": "started\nneedle\n\0"})
    assert filters(call("content", "needle")) == {"a.log": ["binary"], "b.log": ["binary"]}


@pytest.mark.usefixtures("ripgrep")
@pytest.mark.parametrize(("codec", "pattern"), [("utf-16", r"(?-u:\x00)"), ("utf-8-sig", r"(?-u:^\xef\xbb\xbf)")])
def test_a_byte_pattern_meets_the_raw_bytes_of_a_marked_file(tree, codec, pattern):
    tree.write({"a.txt": "hello\n".encode(codec), "b.txt": "hello\n"})
    envelope = call("content", pattern)
    assert (filters(envelope), paths_in(shell(envelope["commands"][0]))) == ({"a.txt": ["encoding"]}, {"a.txt"})


@pytest.mark.usefixtures("ripgrep")
@pytest.mark.parametrize("words", [[r"try:\n\s+sync"], [r"try:\n+ +sync\(\)$"], ["-F", "try:\n  sync()"], [r":\x0a "]])
def test_a_line_break_under_multiline_meets_cr_lf(tree, words):
    tree.write({"dos.py": "try:\r\n  sync()\r\n", "unix.py": "try:\n  sync()\n"})
    envelope = call("content", "-U", *words)
    (command,) = envelope["commands"]
    assert filters(envelope) == {"dos.py": ["crlf"], "unix.py": []}
    assert r"\r?\n" in command
    assert "dos.py" in paths_in(shell(command))


def test_a_file_with_only_crs_is_counted_and_shown_by_its_lines(tree):
    tree.write({"mac.c": "a\rdraw(1)\rb\rdraw(2)\r"})
    envelope = call("content", "draw")
    assert (filters(envelope), envelope["data"][0]["count"]) == ({"mac.c": []}, 2)
    assert lines_of(envelope) == lines_of(call("content", "^draw")) == [(2, "draw(1)"), (4, "draw(2)")]
    assert filters(call("content", "a.draw")) == {"mac.c": []}  # to rg it is one line
    assert whole_text(b"a\rb\r") == "a\nb\n"


def test_the_whole_text_of_a_file_in_a_code_page_is_decoded():
    line = "/* ошибка чтения файла настроек */\n"
    assert whole_text(line.encode("koi8-r")) == line
