"""The text of PDFs, and PDFs that pdfium can't finish."""

import io
import json
import os
import signal
import subprocess
import zlib

import pytest
from support import RF, call, error, filters, follow, warnings

from rf.core.failure import NotDecoded, TooLarge
from rf.files.formats import pdf

MIB = 1 << 20
IMAGE = b"q 9 0 0 9 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def stream(content, keys=b""):
    return packed_stream(zlib.compress(content), keys)


def packed_stream(packed, keys=b"", filters=b"/FlateDecode"):
    return b"<<%s/Length %d/Filter[%s]>>stream\n%s\nendstream" % (keys, len(packed), filters, packed)


def lines(*each):
    return stream(b"BT /F 12 Tf 14 TL 20 700 Td %s ET" % b" ".join(b"(%s) Tj T*" % line for line in each))


def pdf_of(*contents, page_keys=b"", resources=b"", more=(), trailer=b""):
    """`more` are further objects, numbered from 3."""
    first = 3 + len(more)
    kids = b" ".join(b"%d 0 R" % (first + 2 * place) for place in range(len(contents)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(contents)), *more]
    resources = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>%s>>" % resources
    for content in contents:
        page = b"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R" % (len(objects) + 2)
        objects += [b"<<%s%s%s>>" % (page, resources, page_keys), content]
    body, index = b"%PDF-1.4\n%\0\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, each in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    end = b"trailer<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, trailer, len(body))
    return body + index + end


def places(envelope):
    return [(each.get("member"), each["line"], each["text"]) for row in envelope["data"] for each in row["matches"]]


def members_of(data):
    return [part.member for part in pdf.parts(io.BytesIO(data), 0)]


PAPER = pdf_of(lines(b"Title"), stream(b""), lines(b"one", b"a nee\\144le", b"in a hay-", b"stack"))


@pytest.mark.parametrize(("name", "prefix"), [("a.pdf", b""), ("logo.ai", b""), ("a.pdf", b"HTTP/1.1 200 OK\n\n")])
def test_a_pdf_is_a_document_with_a_member_for_each_page(tree, name, prefix):
    tree.write({name: prefix + PAPER})
    envelope = call("content", "needle|haystack")
    assert filters(envelope) == {name: ["document"]}
    assert places(envelope) == [("page 3", 2, "a needle"), ("page 3", 3, "in a haystack")]
    assert "a needle" in follow(envelope["commands"][0])["data"][0]["lines"]
    assert call("content", "absent", name)["warnings"] == []
    assert call("content", "needle", "--skip", "document")["data"] == []


def test_comments_and_filled_forms_follow_the_text_of_their_page(tree):
    notes = b"/Annots[<</Subtype/Text/Contents(a nee\\144le)>> <</Subtype/Widget/FT/Tx/V(nee\\144les)>>]"
    tree.write({"a.pdf": pdf_of(lines(b"Title"), page_keys=notes)})
    assert places(call("content", "needle")) == [("page 1", 2, "a needle"), ("page 1", 3, "needles")]


def test_a_pdf_in_history(tree):
    tree.init().commit("Add", {"a.pdf": PAPER})
    tree.git("rm", "-q", "a.pdf")
    assert places(call("content", "needle", "--history")) == [("page 3", 2, "a needle")]


LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)
UNREAD = {
    "an encrypted PDF": pdf_of(lines(b"needle"), trailer=LOCK),
    "a damaged PDF": PAPER[:40],
    "a PDF without text": pdf_of(stream(IMAGE)),
    "a PDF's scanned pages": pdf_of(lines(b"Title"), stream(IMAGE)),
}


@pytest.mark.parametrize("cause", UNREAD)
def test_a_pdf_whose_text_is_out_of_reach_is_named_with_the_cause(tree, cause):
    tree.write({"a.pdf": UNREAD[cause]})
    envelope = call("content", "absent", "a.pdf")
    assert (cause in warnings(envelope)["NOT_DECODED"]["msg"], envelope["meta"]["complete"]) == (True, False)


def test_show_says_why_it_cannot(tree):
    tree.write({"a.pdf": UNREAD["an encrypted PDF"]})
    assert "an encrypted PDF" in error("show", "a.pdf")["message"]


def bomb():
    """Its second page unpacks to 4 GiB."""
    packer = zlib.compressobj()
    start = packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH)
    again = packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH)
    return pdf_of(lines(b"needle"), packed_stream(zlib.compress(start + again * 4095), filters=b"/FlateDecode" * 2))


def endless():
    """Its second page draws ten forms, each of which draws the next ten times."""
    keys = b"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>"
    forms = [stream(b"/X Do " * 10, keys % (4 + level)) for level in range(10)]
    last = stream(b"q Q " * 1000, b"/Subtype/Form/BBox[0 0 9 9]")
    return pdf_of(lines(b"needle"), stream(b"/X Do"), resources=b"/XObject<</X 3 0 R>>", more=[*forms, last])


@pytest.mark.parametrize("make", [bomb, endless])
def test_a_hostile_page_costs_only_the_rest_of_its_file(tree, make):
    tree.write({"a.pdf": make(), "b.pdf": PAPER, "d.txt": "needle"})
    command = f"ulimit -v 1048576; ulimit -f 0; exec {RF} content needle a.pdf b.pdf d.txt -l -j 1 --json"
    envelope = json.loads(subprocess.run(["sh", "-c", command], stdin=subprocess.DEVNULL, capture_output=True).stdout)
    assert set(filters(envelope)) == {"a.pdf", "b.pdf", "d.txt"}
    assert warnings(envelope)["NOT_DECODED"]["files"] == ["a.pdf"]


def test_a_crash_of_pdfium_costs_only_the_file_that_it_was_reading(monkeypatch):
    reply = pdf._Process.reply

    def crash_at_the_first_page(process):
        answer = reply(process)
        if answer and answer.get("page") == 1:
            os.kill(process.child.pid, signal.SIGSEGV)
        return answer

    with monkeypatch.context() as patch, pytest.raises(NotDecoded):
        patch.setattr(pdf._Process, "reply", crash_at_the_first_page)
        list(pdf.parts(io.BytesIO(pdf_of(*[lines(b"word " * 20)] * 2000)), 0))
    assert members_of(pdf_of(lines(b"after the crash"))) == ["page 1"]


def test_one_process_reads_many_files_and_is_replaced_once_it_has_ended():
    assert members_of(pdf_of(lines(b"first"))) == ["page 1"]
    first = pdf._idle[os.getpid()].child
    assert members_of(pdf_of(lines(b"second"))) == ["page 1"]
    assert pdf._idle[os.getpid()].child is first
    assert first.wait(30) == 0
    assert members_of(pdf_of(lines(b"third"))) == ["page 1"]


def test_a_file_is_given_to_pdfium_once_whatever_it_left_unread(monkeypatch):
    scanned = UNREAD["a PDF's scanned pages"]
    for _ in range(2):
        assert members_of(PAPER) == ["page 1", "page 3"]
        with pytest.raises(NotDecoded, match="scanned"):
            members_of(scanned)
        monkeypatch.setattr(pdf, "_replies", None)


def test_the_text_of_a_pdf_counts_towards_the_limit():
    with pytest.raises(TooLarge):
        list(pdf.parts(io.BytesIO(PAPER), 10))
