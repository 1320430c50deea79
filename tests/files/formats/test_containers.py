"""Archives, documents and compressed files, whole and hostile."""

import bz2
import gzip
import io
import json
import lzma
import os
import struct
import subprocess
import zipfile
from importlib import import_module

import pytest
from support import RF, call, filters, follow, shell, texts, warnings

from rf.files.formats.decompress import ZSTD

MIB = 1 << 20
FILLER = "filler\n" * 50


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def places(envelope):
    return [(each.get("member"), each["line"], each["text"]) for row in envelope["data"] for each in row["matches"]]


def with_index_field(archive, offset, layout, value):
    """With a field of the first entry in its index changed."""
    data = bytearray(archive)
    struct.pack_into(layout, data, data.index(b"PK\1\2") + offset, value)
    return bytes(data)


CODECS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "lzma": lambda data: lzma.compress(data, lzma.FORMAT_ALONE),
    "zst": import_module(ZSTD).compress,
}


@pytest.mark.parametrize("suffix", CODECS)
def test_a_compressed_file_is_told_by_its_first_bytes(tree, suffix):
    packed = CODECS[suffix](f"{FILLER}needle\n{FILLER}".encode())
    tree.write({f"a.{suffix}": packed, "b.dat": packed})
    envelope = call("content", "needle")
    assert filters(envelope) == {f"a.{suffix}": ["compressed"], "b.dat": ["compressed"]}
    assert places(envelope) == [(None, 51, "needle")] * 2
    assert filters(call("content", "-z", "needle")) == {f"a.{suffix}": [], "b.dat": ["compressed"]}


def test_a_file_that_only_begins_like_a_compressed_one_is_read_as_it_stands(tree):
    tree.write({"a.txt": "BZh9 needle", "b.bin": b"]\0\0\0\1\0\0\0needle"})
    assert filters(call("content", "needle")) == {"a.txt": [], "b.bin": ["binary"]}
    assert call("content", "absent")["warnings"] == []


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_an_archive_is_one_row_whose_matches_name_their_members(tree, method):
    members = {"src/": "", "src/A.java": "\nneedle\n", "B.txt": "no", "C.txt": "a needle".encode("utf-16le")}
    tree.write({"lib.jar": zipped(members, method)})
    envelope = call("content", "needle")
    assert (filters(envelope), envelope["data"][0]["count"]) == ({"lib.jar": ["archive"]}, 2)
    assert places(envelope) == [("src/A.java", 2, "needle"), ("C.txt", 1, "a needle")]
    assert shell("rf content -l needle") == b""


def test_an_archive_under_any_name_or_behind_a_script(tree):
    archive = zipped({"a.txt": FILLER + "needle"})
    tree.write({"a.nupkg": archive, "app.jar": b"#!/bin/sh\nexec java -jar $0\n" + archive, "no.docx": archive})
    assert filters(call("content", "needle")) == {
        "a.nupkg": ["archive"],
        "app.jar": ["archive"],
        "no.docx": ["document"],
    }
    assert call("content", "needle", "--skip", "archive", "--skip", "document")["data"] == []


@pytest.mark.parametrize("path", [".", "backup.zip"])
@pytest.mark.parametrize("pattern", ["DB_DSN", "conf/"])
def test_a_stored_member_is_masked_even_where_the_raw_bytes_match(tree, path, pattern):
    tree.write({"backup.zip": zipped({"conf/.env": "DB_DSN=plantedword\n"}, zipfile.ZIP_STORED)})
    assert texts(call("content", pattern, path)) == ["DB_DSN=[masked]" if pattern == "DB_DSN" else "conf/.env"]


def test_a_third_party_archive_is_read_only_when_there_would_be_no_other_row(tree):
    tree.write({".ignore": "node_modules\n", "node_modules/a.zip": zipped({"a": FILLER + "needle"})})
    assert filters(call("content", "needle")) == {"node_modules/a.zip": ["ignore", "archive"]}
    tree.write({"a.py": "needle"})
    envelope = call("content", "needle")
    assert (filters(envelope), envelope["warnings"]) == ({"a.py": []}, [])
    assert len(call("content", "needle", "--max-filesize", "0")["data"]) == 2


def test_an_archive_in_history(tree):
    tree.init().commit("Add", {"a.zip": zipped({"a.txt": FILLER + "needle"}), "b.docx": zipped(WORD)})
    os.remove("a.zip")
    os.remove("b.docx")
    tree.commit("Remove")
    assert filters(call("content", "--history", "needle")) == {
        "a.zip": ["archive", "history"],
        "b.docx": ["document", "history"],
    }


def links(**targets):
    return "<R>" + "".join(f'<Relationship Id="{key}" Target="{name}"/>' for key, name in targets.items()) + "</R>"


WORD = {
    "word/document.xml": '<w:document xmlns:w="w"><w:p><w:r><w:t>Title</w:t></w:r></w:p><w:p><w:pPr><w:tabs>'
    '<w:tab w:pos="7"/></w:tabs></w:pPr><w:r><w:t>a nee</w:t></w:r><w:r><w:t>dle</w:t><w:tab/><w:t>&amp; more</w:t>'
    "</w:r></w:p></w:document>",
    "word/footer1.xml": "<w:ftr><w:p><w:t>needle below</w:t></w:p></w:ftr>",
}
DOCUMENTS = {
    "a.docx": (WORD, [(None, 2, "a needle\t& more"), ("footer1", 1, "needle below")]),
    "a.xlsx": (
        {
            "xl/workbook.xml": '<workbook><sheet name="Costs" r:id="r1"/></workbook>',
            "xl/_rels/workbook.xml.rels": links(r1="/xl/worksheets/s.xml"),
            "xl/sharedStrings.xml": "<sst><si><t/></si>"
            "<si><r><t>nee</t></r><r><t>dle</t></r><rPh><t>x</t></rPh></si></sst>",
            "xl/worksheets/s.xml": '<w><row r="3"><c t="s"><v>1</v></c><c><f>1+1</f><v>2</v></c></row>'
            '<row r="4"><c t="inlineStr"><is><t>needles</t></is></c></row></w>',
        },
        [("Costs", 3, "needle\t2"), ("Costs", 4, "needles")],
    ),
    "a.pptx": (
        {
            "ppt/presentation.xml": '<p><p:sldId id="9" r:id="r2"/><p:sldId id="8" r:id="r1"/></p>',
            "ppt/_rels/presentation.xml.rels": links(r1="slides/slide1.xml", r2="slides/slide2.xml"),
            "ppt/slides/slide1.xml": "<sld><a:p><a:t>nee</a:t><a:t>dle</a:t></a:p></sld>",
            "ppt/slides/slide2.xml": "<sld/>",
            "ppt/slides/_rels/slide2.xml.rels": links(r1="../notesSlides/n.xml"),
            "ppt/notesSlides/n.xml": "<sld><a:p><a:t>say needle</a:t></a:p></sld>",
        },
        [("slide 1 notes", 1, "say needle"), ("slide 2", 1, "needle")],
    ),
    "a.odt": (
        {"content.xml": '<d><text:h>T</text:h><text:p>a<text:s text:c="2"/>nee<text:span>dle</text:span></text:p></d>'},
        [(None, 2, "a  needle")],
    ),
    "a.ods": (
        {
            "content.xml": '<o:spreadsheet><t:table t:name="Costs"><t:table-row t:number-rows-repeated="2"/>'
            "<t:table-row><t:table-cell><x:p>needle</x:p></t:table-cell><t:table-cell><x:p>2</x:p></t:table-cell>"
            "</t:table-row></t:table></o:spreadsheet>"
        },
        [("Costs", 3, "needle\t2")],
    ),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_text_of_a_document(tree, name):
    members, expected = DOCUMENTS[name]
    tree.write({name: zipped(members)})
    envelope = call("content", "needle")
    assert (filters(envelope), places(envelope)) == ({name: ["document"]}, expected)
    assert shell("rf content -l needle") == b""


def test_a_notebook_is_read_by_its_cells_unless_its_raw_text_matches(tree):
    cells = [
        {"source": "# Title"},
        {"source": ["import x\n", 'load("a.csv")\n'], "outputs": [{"text": ['no "a.csv"']}]},
    ]
    tree.write(
        {"a.ipynb": json.dumps({"cells": cells}), "conflict.ipynb": "<<<<<<< HEAD", "odd.ipynb": '{"cells": [1]}'}
    )
    envelope = call("content", "-F", '"a.csv"')
    assert (filters(envelope), envelope["meta"]["complete"]) == ({"a.ipynb": ["document"]}, True)
    assert places(envelope) == [("cell 2", 2, 'load("a.csv")'), ("cell 2 output", 1, 'no "a.csv"')]
    assert filters(call("content", "import x")) == {"a.ipynb": []}


def test_a_damaged_member_hides_no_other(tree):
    archive = with_index_field(zipped({"a": FILLER + "needle", "b": FILLER + "needle"}), 16, "<I", 0)  # its checksum
    tree.write({"a.zip": archive})
    envelope = call("content", "needle")
    assert ("b", 51, "needle") in places(envelope)
    assert (warnings(envelope)["DAMAGED_SKIPPED"]["files"], envelope["meta"]["complete"]) == (["a.zip"], True)


def bomb(method, mebibytes):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive, archive.open("a", "w") as member:
        for _ in range(mebibytes):
            member.write(bytes(MIB))
    return buffer.getvalue()


def bzip2_that_lies_about_its_size():
    stored = zipped({"a": bz2.compress(bytes(8 * MIB)) * 500}, zipfile.ZIP_STORED)
    return with_index_field(with_index_field(stored, 10, "<H", zipfile.ZIP_BZIP2), 24, "<I", 1000)


def a_million_members():
    one = zipped({"a": "x"}, zipfile.ZIP_STORED)
    start, end = one.index(b"PK\1\2"), one.index(b"PK\5\6")
    index = one[start:end] * 1_000_000
    return one[:start] + index + struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1, 1, len(index), start, 0)


def entities():
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    return zipped({"word/document.xml": f'<!DOCTYPE d [<!ENTITY e0 "ha">{levels}]><d><p><t>&e10;</t></p></d>'})


def a_long_string_in_every_cell():
    members = DOCUMENTS["a.xlsx"][0] | {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * MIB}</t></si></sst>",
        "xl/worksheets/s.xml": "<w><row>" + '<c t="s"><v>0</v></c>' * 5000 + "</row></w>",
    }
    return zipped(members)


HOSTILE = {
    "gigabytes.zip": (
        lambda: with_index_field(bomb(zipfile.ZIP_DEFLATED, 2), 24, "<I", 4_000_000_000),
        "LARGE_SKIPPED",
    ),
    "lying.zip": (lambda: with_index_field(bomb(zipfile.ZIP_DEFLATED, 20), 24, "<I", 1000), "UNREADABLE"),
    "lying-bzip2.zip": (bzip2_that_lies_about_its_size, "UNREADABLE"),
    "gigabytes.zst": (lambda: CODECS["zst"](bytes(8 * MIB)) * 1000, "LARGE_SKIPPED"),
    "million.zip": (a_million_members, "LARGE_SKIPPED"),
    "cut.zip": (lambda: zipped({"a": FILLER})[:-30], "UNREADABLE"),
    "encrypted.zip": (lambda: with_index_field(zipped({"a": FILLER + "needle"}), 8, "<H", 1), "NOT_DECODED"),
    "nested.zip": (lambda: zipped({"a.jar": zipped({"a": FILLER + "needle"})}), "NOT_DECODED"),
    "nested.gz": (lambda: gzip.compress(zipped({"a": FILLER + "needle"})), "NOT_DECODED"),
    "entities.docx": (entities, "UNREADABLE"),
    "deep.docx": (lambda: zipped({"word/document.xml": "<a>" * 5_000_000}), "UNREADABLE"),
    "repeats.xlsx": (a_long_string_in_every_cell, "LARGE_SKIPPED"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_archive_gets_a_true_answer_in_a_gibibyte_and_nothing_is_written(tree, name):
    make, code = HOSTILE[name]
    tree.write({name: make()})
    # With no room for any file, a write to disk would end the process.
    command = f"ulimit -v 1048576; ulimit -f 0; exec {RF} content needle --json"
    done = subprocess.run(["sh", "-c", command], stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    envelope = json.loads(done.stdout)
    assert (envelope["data"], {each: entry["files"] for each, entry in warnings(envelope).items()}) == (
        [],
        {code: [name]},
    )
    assert "memory" not in warnings(envelope)[code]["msg"]
    assert envelope["meta"]["complete"] == (code == "NOT_DECODED")


def test_the_limit_counts_all_members_after_expansion_and_can_be_lifted(tree):
    tree.write({"a.zip": zipped({"a": FILLER * 2, "b": FILLER * 2 + "needle"})})
    command = warnings(call("content", "needle", "--max-filesize", "1K"))["LARGE_SKIPPED"]["command"]
    assert filters(follow(command)) == {"a.zip": ["archive"]}


def test_no_damage_to_an_archive_is_a_defect_of_rf(tree):
    whole = zipped(DOCUMENTS["a.xlsx"][0], zipfile.ZIP_STORED), zipped({"é": FILLER}, zipfile.ZIP_LZMA)
    for suffix, data in zip(("xlsx", "zip"), whole, strict=True):
        for at in range(4, len(data)):
            tree.write({f"{at}.{suffix}": data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]})
    assert "UNREADABLE" in warnings(call("content", "absent"))


@pytest.mark.parametrize("flags", [[], ["-l"]])
def test_a_row_that_no_rg_command_can_show_gets_an_rf_show_that_does(tree, flags):
    files = {
        "it's.zip": zipped({"other": "", "a:b/c d.txt": FILLER + "a needle", "z": "z"}),
        "-b.docx": zipped(WORD | {"word/embeddings/x.bin": "x"}),
        "c.log": gzip.compress(f"{FILLER}a needle".encode()),
        "d.ipynb": '{"cells": [{"source": "x"}, {"source": "a n\\u0065edle"}]}',
        "e.txt": "a needle\n".encode("utf-32"),
    }
    tree.write(files)
    commands = call("content", *flags, "a needle")["commands"]
    assert len(commands) == len(files)
    assert all("a needle" in json.dumps(follow(command)["data"]) for command in commands)


def test_why_offers_rf_show_for_an_archive(tree):
    tree.write({"a.zip": zipped({"a": FILLER, "b": FILLER + "needle"})})
    assert call("why", "a.zip", "-e", "needle")["commands"] == ["rf show 'a.zip!b' --json"]


@pytest.mark.parametrize("path", [".", "src.jar"])
def test_a_syntax_pattern_is_matched_in_the_members_of_its_language(tree, path):
    tree.write({"src.jar": zipped({"a.txt": "retry(1)", "b.py": "\nretry(2)\n"}, zipfile.ZIP_STORED)})
    envelope = call("syntax", "retry($A)", path, "--lang", "python")
    assert (filters(envelope), places(envelope)) == ({"src.jar": ["archive"]}, [("b.py", 2, "retry(2)")])
    assert envelope["commands"] == ["rf show 'src.jar!b.py:2' --json"]
    assert call("syntax", "retry(1)", path, "--lang", "python")["data"] == []


@pytest.mark.parametrize("prefix", [b"#!/usr/bin/env python3\n", b"JM\1\0", b"Cr24\3\0\0\0\2\0\0\0ab"])
def test_an_archive_behind_a_known_prefix_needs_no_extension(tree, prefix):
    tree.init().commit("Add", {"tool": prefix + zipped({"main.py": FILLER + "needle\n"})})
    assert places(call("content", "needle")) == [("main.py", 51, "needle")]
    tree.git("rm", "-q", "tool")
    assert filters(call("content", "needle", "--history")) == {"tool": ["archive", "history"]}


def test_text_that_word_imports_into_the_body(tree):
    tree.write({"a.docx": zipped({"word/document.xml": "<d/>", "word/afchunk.mht": FILLER + "<p>needle</p>\n"})})
    assert places(call("content", "needle")) == [("word/afchunk.mht", 51, "<p>needle</p>")]


def test_each_element_of_a_document_counts_towards_the_limit(tree):
    tree.write({"a.docx": zipped({"word/document.xml": f"<d>{'<r/>' * 50_000}<p><t>needle</t></p></d>"})})
    assert list(warnings(call("content", "needle", "--max-filesize", "1M"))) == ["LARGE_SKIPPED"]
    assert list(filters(call("content", "needle"))) == ["a.docx"]


@pytest.mark.parametrize(
    "around",
    [
        (b"MZ\x90\0" + bytes(200_000), b"a signature" * 500),
        (b"\x7fELF\0", b""),
        (b"\x89PNG\0" + bytes(70_000), b""),
        (b"#!/bin/sh\n" + b"# a licence\n" * 9000, b""),
        (b"\x7fELF" + bytes(2 * MIB), b""),
    ],
    ids=["signed program", "small program", "picture", "long script", "large program"],
)
def test_an_archive_behind_other_bytes_is_told_by_its_end(tree, around):
    before, after = around
    tree.write({"setup": before + zipped({"a.txt": FILLER + "needle\n"}) + after})
    envelope = call("content", "needle")
    assert (filters(envelope), places(envelope)) == ({"setup": ["archive"]}, [("a.txt", 51, "needle")])


def test_a_program_that_only_holds_the_marks_of_zip_is_a_binary(tree):
    tree.write({"unzip": b"\x7fELF\0PK\3\4\0PK\1\2\0PK\5\6" + bytes(8) + b"\x30" + bytes(40) + b"needle"})
    assert filters(call("content", "needle")) == {"unzip": ["binary"]}
    assert call("content", "absent")["warnings"] == []


class Pipe(io.BytesIO):
    """To which zipfile writes each size after the data."""

    def seek(self, *_):
        raise OSError


@pytest.mark.parametrize("sink", [io.BytesIO, Pipe])
def test_an_archive_that_has_lost_its_index_is_read_by_its_headers(tree, sink):
    with zipfile.ZipFile(buffer := sink(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conf/.env", FILLER + "needle=plantedword\n")
        archive.writestr("b.txt", "needle\n" + "".join(f"{number}\n" for number in range(9000)))
    tree.write({"a.zip": buffer.getvalue()[:2000]})
    envelope = call("content", "needle")
    assert places(envelope) == [("conf/.env", 51, "needle=[masked]"), ("b.txt", 1, "needle")]
    assert warnings(envelope)["DAMAGED_SKIPPED"]["files"] == ["a.zip"]


def test_names_as_windows_and_macos_write_them(tree):
    archive = zipped({"conf\\.env": FILLER + "needle=plantedword", "gr##e.txt": FILLER + "needle"})
    tree.write({"a.zip": archive.replace(b"gr##e", "gröe".encode())})
    assert places(call("content", "needle")) == [("conf/.env", 51, "needle=[masked]"), ("gröe.txt", 51, "needle")]


def related(**targets):
    each = (f'<Relationship Id="{kind}" Type="http://x/{kind}" Target="{name}"/>' for kind, name in targets.items())
    return f"<R>{''.join(each)}</R>"


MORE_DOCUMENTS = {
    "renamed.docx": (
        {
            "_rels/.rels": related(officeDocument="/Text/Main%20part.xml", **{"core-properties": "about.xml"}),
            "text/main part.xml": "<w:document><w:p><w:t>nee</w:t><w:t>dle</w:t></w:p></w:document>",
            "text/_rels/main part.xml.rels": related(header="../top.xml"),
            "top.xml": "<w:hdr><w:p><w:t>needle above</w:t></w:p></w:hdr>",
            "about.xml": "<c><dc:title>On needles</dc:title><cp:revision>needle</cp:revision></c>",
        },
        [(None, 1, "needle"), ("top", 1, "needle above"), ("properties", 1, "On needles")],
    ),
    "renamed.xlsx": (
        {
            "_rels/.rels": related(officeDocument="book.xml"),
            "book.xml": '<workbook><sheet name="Costs" r:id="worksheet"/><sheet name="needles" r:id="e"/></workbook>',
            "_rels/book.xml.rels": related(worksheet="one.xml", e="two.xml", sharedStrings="words.xml"),
            "words.xml": "<sst><si><t>a_x000D_needle</t></si></sst>",
            "one.xml": '<w><row><c t="s"><v>0</v></c></row><oddFooter>&amp;Lnee&amp;Bdle&amp;R&amp;P</oddFooter></w>',
            "two.xml": "<w/>",
        },
        [("Costs", 1, "a needle"), ("headers and footers", 1, "needle"), ("sheet names", 2, "needles")],
    ),
    "changed.docx": (
        {
            "word/document.xml": "<d><p><t>a nee</t><del><delText>old nee</delText></del><del><delText>dle</delText>"
            "</del><txbxContent><p><t>box</t></p></txbxContent><ins><t>dle</t></ins></p></d>"
        },
        [(None, 2, "a needle"), ("tracked deletions", 1, "old needle")],
    ),
    "changed.odt": (
        {
            "content.xml": "<d><tracked-changes><deletion><p>old needle</p></deletion></tracked-changes>"
            "<p>a nee<annotation><creator>Z</creator><p>Why?</p></annotation>dle</p></d>",
            "Object 1/content.xml": "<d><p>needles sold</p></d>",
            "meta.xml": "<m><dc:title>On needles</dc:title></m>",
        },
        [
            (None, 2, "a needle"),
            ("tracked deletions", 1, "old needle"),
            ("Object 1", 1, "needles sold"),
            ("properties", 1, "On needles"),
        ],
    ),
}


@pytest.mark.parametrize("name", MORE_DOCUMENTS)
def test_the_text_beside_the_body_and_under_other_names(tree, name):
    members, expected = MORE_DOCUMENTS[name]
    tree.write({name: zipped(members)})
    envelope = call("content", "needle", "--all")
    assert (filters(envelope), places(envelope)) == ({name: ["document"]}, expected)
    assert call("content", "absent")["warnings"] == []


def test_a_damaged_member_of_a_document_hides_no_other_text(tree):
    tree.write({"a.docx": zipped(WORD | {"word/document.xml": "<d><p><t>a needle</t></p><p><t></oops>"})})
    envelope = call("content", "needle")
    assert places(envelope) == [(None, 1, "a needle"), ("footer1", 1, "needle below")]
    assert "DAMAGED_SKIPPED" in warnings(envelope)


def test_an_encrypted_open_document_is_not_taken_for_a_damaged_one(tree):
    tree.write({"a.odt": zipped({"META-INF/manifest.xml": "<m><m:encryption-data/></m>", "content.xml": b"\x93\xff"})})
    assert list(warnings(call("content", "absent"))) == ["NOT_DECODED"]


@pytest.mark.parametrize(
    "output",
    [
        {"data": {"text/markdown": ['say "hi"'], "text/plain": "<IPython.core.display.Markdown object>"}},
        {"data": {"text/html": 'say "hi"', "text/plain": "<IPython.core.display.HTML object>"}},
        {"data": {"text/html": '<td>say "hi"</td>', "text/plain": 'say "hi"'}},
        {"markdown": ['say "hi"']},
        {"evalue": 'say "hi"', "traceback": []},
    ],
)
def test_each_form_of_output_is_read_once(tree, output):
    tree.write({"a.ipynb": json.dumps({"cells": [{"outputs": [output]}]})})
    assert texts(call("content", 'say "hi"')) == ['say "hi"']


def test_a_workbook_of_one_sheet_is_shown_without_naming_it(tree):
    tree.write({"a.xlsx": zipped(DOCUMENTS["a.xlsx"][0])})
    assert call("show", "a.xlsx:3-3")["data"][0]["lines"] == ["needle\t2"]
    assert call("show", "a.xlsx!sheet names")["data"][0]["lines"] == ["Costs"]
