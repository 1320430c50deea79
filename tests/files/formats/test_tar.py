"""Tar archives, compressed or not."""

import gzip
import io
import json
import os
import random
import subprocess
import tarfile
import zipfile

import pytest
from support import call, filters, follow, rg, shell, warnings

from rf.files.formats import table, tar

MEMBERS = {"d/.env": b"DB_HOST=plantedword\n", "d/a.py": b"\nprint(DB_HOST)\n"}
SHOWN = [("d/.env", 1, "DB_HOST=[masked]"), ("d/a.py", 2, "print(DB_HOST)")]


def tar_of(members, mode="w", **options):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode, **options) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def places(envelope):
    return [(each.get("member"), each["line"], each["text"]) for row in envelope["data"] for each in row["matches"]]


@pytest.mark.parametrize(
    ("name", "mode"), [("a.tar", "w"), ("a.ova", "w"), ("a.tgz", "w:gz"), ("a.tar.bz2", "w:bz2"), ("layer", "w:xz")]
)
def test_members_are_masked_by_their_own_names(tree, name, mode):
    tree.write({name: tar_of(MEMBERS, mode)})
    envelope = call("content", "DB_HOST")
    assert (filters(envelope), places(envelope)) == ({name: ["archive"]}, SHOWN)
    assert follow(envelope["commands"][0])["data"][0]["lines"] == ["DB_HOST=[masked]"]
    assert call("show", name)["data"][0]["lines"] == list(MEMBERS)


@pytest.mark.parametrize("words", ["-a", "-z", "-a -z", "-uuu -z", "a.tar a.tgz", "-z a.tar a.tgz"])
@pytest.mark.parametrize("more", ["", "--skip archive", "--max-filesize 0"])
def test_what_rg_lists_is_a_default_row_and_masked_too(tree, ripgrep, words, more):
    tree.write({"a.tar": tar_of(MEMBERS), "a.tgz": tar_of(MEMBERS, "w:gz")})
    envelope = call("content", "DB_HOST", *words.split(), *more.split())
    assert {name for name, steps in filters(envelope).items() if not steps} == rg("-l", "DB_HOST", *words.split())
    assert places(envelope) == SHOWN * 2
    assert b"plantedword" not in shell(f"rf content DB_HOST --no-heading {words} {more}")


@pytest.mark.parametrize(
    "words",
    [
        "a.tar",
        "-a .",
        "-z a.tgz",
        "--max-filesize 1K a.zip",
        "tape",
        "-z tape.gz",
        "--max-filesize 1K bundle",
        "--max-filesize 1K a.docx",
    ],
)
def test_raw_bytes_are_masked_where_their_member_is_unknown(tree, words):
    damaged = bytearray(tar_of(dict(reversed(MEMBERS.items()))))
    damaged[2 * tar.BLOCK + 148] ^= 1  # the checksum in the header of the .env
    with zipfile.ZipFile(stored := io.BytesIO(), "w") as archive:
        archive.writestr(".env", MEMBERS["d/.env"] + b"\n" * 2000)
    tree.write({"a.tar": bytes(damaged), "a.tgz": gzip.compress(damaged), "a.zip": stored.getvalue()})
    tree.write({"tape": bytes(damaged), "tape.gz": gzip.compress(damaged), "bundle": stored.getvalue()})
    tree.write({"a.docx": stored.getvalue()})
    assert b"plantedword" in shell(f"rf content DB_HOST=. --no-heading -a --reveal {words}")
    assert b"plantedword" not in shell(f"rf content DB_HOST=. --no-heading -a {words}")
    assert "plantedword" not in json.dumps(call("content", "DB_HOST=.", *words.split()))


def test_a_tar_that_rg_reads_whole_is_masked_past_the_limit(tree):
    tree.write({"a.tar": tar_of(MEMBERS)})
    assert places(call("content", "DB_HOST", "a.tar", "--max-filesize", "1K")) == SHOWN
    assert call("content", "absent", "a.tar", "--max-filesize", "1K")["meta"]["complete"]


@pytest.mark.parametrize("form", ["gnu", "pax", "oldgnu"])
def test_long_names_links_and_holes_as_gnu_tar_writes_them(tree, tmp_path, form):
    if b"GNU tar" not in shell("tar --version"):
        pytest.skip("needs GNU tar")
    name = f"{'é' * 90}/{'long' * 40}.txt"
    tree.write({name: "needle\n"})
    os.symlink("far" * 50, "link")
    with open("holes", "wb") as file:
        for number in range(1, 40):
            file.seek(number << 20)
            file.write(b"line\n")
        file.write(b"needle\n")
    subprocess.run(["tar", f"--format={form}", "-Sczf", tmp_path / "a.tgz", "holes", "link", name], check=True)
    tree.clear().write({"a.tgz": (tmp_path / "a.tgz").read_bytes()})
    assert places(call("content", "needle")) == [("holes", 40, "needle"), (name, 1, "needle")]
    assert filters(call("content", "far" * 50)) == {"a.tgz": ["binary", "compressed"]}
    assert call("content", "absent")["warnings"] == []


def test_the_oldest_form_is_told_by_its_name(tree):
    header = bytearray(tar_of(MEMBERS, format=tarfile.USTAR_FORMAT)[:1024])
    header[257:265], header[148:156] = bytes(8), b" " * 8
    header[148:156] = b"%06o\0 " % sum(header[:512])
    tree.write({"a.tar": bytes(header), "b.tar.gz": gzip.compress(header)})
    assert places(call("content", "DB_HOST")) == SHOWN[:1] * 2


def test_an_archive_that_was_appended_to(tree):
    tree.write({"a.tar": tar_of({".env": b"A=1\n"}) + tar_of({".env": b"\nDB_HOST=plantedword\n"})})
    envelope = call("content", "DB_HOST")
    assert places(envelope) == [("(2)/.env", 2, "DB_HOST=[masked]")]
    assert "DB_HOST=[masked]" in follow(envelope["commands"][0])["data"][0]["lines"]


def test_the_layers_of_an_image_are_opened_and_other_nested_archives_named(tree):
    tree.write({"image.tar": tar_of({"1/layer.tar": tar_of(MEMBERS)})})
    assert places(call("content", "DB_HOST=")) == [("1/layer.tar/d/.env", 1, "DB_HOST=[masked]")]
    tree.clear().write({"a.gem": tar_of({"data.tar.gz": tar_of(MEMBERS, "w:gz")})})
    assert warnings(call("content", "DB_HOST"))["NOT_DECODED"]["files"] == ["a.gem"]


WHOLE = tar_of({"first": b"x" * 600, **MEMBERS, "last": b"y" * 2000}, format=tarfile.USTAR_FORMAT)


@pytest.mark.parametrize(
    "data",
    [
        WHOLE[:5000],
        b"?" + WHOLE[1:],
        gzip.compress(WHOLE)[:-5],
        WHOLE[:3584] + b"?" + WHOLE[3585:],
        WHOLE[:1536] + b"?" * 512 + WHOLE[1536:],
    ],
    ids=["cut", "first header", "cut gzip", "last header", "stray block"],
)
def test_damage_hides_no_other_member(tree, data):
    tree.write({"a.tar": data})
    envelope = call("content", "DB_HOST")
    assert (places(envelope), warnings(envelope)["DAMAGED_SKIPPED"]["files"]) == (SHOWN, ["a.tar"])
    assert call("show", "a.tar!a.py")["data"][0]["lines"] == ["", "print(DB_HOST)"]


def test_a_member_whose_header_is_damaged_is_not_printed(tree):
    tree.write({"a.tar": WHOLE[:1536] + b"?" + WHOLE[1537:]})
    envelope = call("content", "DB_HOST=")
    assert "plantedword" not in json.dumps(envelope)
    assert not envelope["meta"]["complete"]


def test_a_member_too_large_to_hold_is_read_again_from_the_start(monkeypatch):
    monkeypatch.setattr(tar, "HELD_BYTES", 1000)
    members = {str(size): random.Random(size).randbytes(size) for size in (70_000, 512, 200_001, 65_024, 1)}
    for part in tar.parts(table.CONTAINERS["gzip"], io.BytesIO(tar_of(members, "w:gz")), 0):
        for _ in range(2):
            read = part.open()
            assert b"".join(iter(lambda read=read: read(9999), b"")) == members[part.member]
        del members[part.member]
    assert not members


def header_of(kind, size):
    member = tarfile.TarInfo("a")
    member.type, member.size = kind, size
    return member.tobuf(tarfile.GNU_FORMAT)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (header_of(tarfile.GNUTYPE_LONGNAME, 1 << 60) + b"x" * 512, "UNREADABLE"),
        (header_of(tarfile.REGTYPE, 1 << 80) + b"x" * 512, "UNREADABLE"),
        (header_of(tarfile.REGTYPE, 0) + header_of(tarfile.REGTYPE, -512), "UNREADABLE"),
        (header_of(tarfile.XHDTYPE, 100_000) + b"1" * 100_000, "UNREADABLE"),
        (header_of(tarfile.DIRTYPE, 0) * 66_000, "LARGE_SKIPPED"),
    ],
    ids=["endless name", "endless member", "negative size", "endless record", "too many members"],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_hostile_header_costs_only_its_file(tree, data, code, pack):
    tree.write({"a.tar": pack(data)})
    assert list(warnings(call("content", "absent"))) == [code]


def test_a_tar_in_history_and_under_a_syntax_pattern(tree):
    tree.init().commit("Add", {"a.tar.gz": tar_of(MEMBERS, "w:gz")})
    assert places(call("syntax", "print($A)", "--lang", "python")) == SHOWN[1:]
    tree.git("rm", "-q", "a.tar.gz")
    envelope = call("content", "DB_HOST", "--history")
    assert (filters(envelope), places(envelope)) == ({"a.tar.gz": ["archive", "history"]}, SHOWN)
