"""What an empty answer names as unread."""

import gzip
import io
import os
import tarfile

import pytest
from support import call, filters, follow, warnings

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'7' * 64}\nsize 48211\n"
UNOPENED = {
    "a.pdf": b"%PDF-1.7\n%\xe2\xe3\nstream\nx\x9c\nendstream\n",
    "late.pdf": b"\n%PDF-1.7\nstream\n",
    "a.7z": b"7z\xbc\xaf\x27\x1c\0\4",
    "a.rar": b"Rar!\x1a\x07\1\0",
    "a.js.br": b"\x1b\xff\x83\x9c\xa0",
    "locked.docx": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0",
}


def said(envelope):
    return {code: entry["files"] for code, entry in warnings(envelope).items()}, envelope["meta"]["complete"]


def test_an_lfs_pointer_is_not_checked_out_unless_it_is_to_media(tree):
    tree.write({"orders.csv": POINTER, "logo.PNG": POINTER, "a.woff2": POINTER, "a.py": "needle"})
    assert said(call("content", "absent")) == ({"NOT_CHECKED_OUT": ["orders.csv"]}, False)
    assert said(call("content", "needle")) == ({}, True)
    assert said(call("content", "needle", "a.py", "orders.csv")) == ({"NOT_CHECKED_OUT": ["orders.csv"]}, False)


@pytest.mark.parametrize("name", UNOPENED)
def test_a_format_that_is_not_opened_is_named(tree, name):
    tree.write({name: UNOPENED[name], "a.png": b"\x89PNG\r\n\x1a\n\0\0", "a.py": "needle"})
    assert said(call("content", "absent")) == ({"NOT_DECODED": [name]}, True)
    assert said(call("content", "needle")) == ({}, True)
    assert said(call("content", "needle", "a.py", name)) == ({"NOT_DECODED": [name]}, False)


def tar_of(members, mode):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


@pytest.mark.parametrize("filler", [10, 300_000])
@pytest.mark.parametrize(("suffix", "mode"), [("tar", "w"), ("tar.gz", "w:gz"), ("tar.xz", "w:xz")])
def test_a_tar_is_named_only_if_it_holds_something_packed(tree, suffix, mode, filler):
    text = {"a.txt": b"x\n" * filler}
    nested = text | {"b.log.gz": gzip.compress(b"the needle\n" * 50)}
    tree.write({f"flat.{suffix}": tar_of(text, mode), f"nested.{suffix}": tar_of(nested, mode)})
    assert said(call("content", "needle")) == ({"NOT_DECODED": [f"nested.{suffix}"]}, True)
    assert said(call("content", "needle", f"nested.{suffix}")) == ({"NOT_DECODED": [f"nested.{suffix}"]}, False)


def test_nothing_in_a_third_party_folder_is_named(tree):
    tree.write({f"node_modules/x/{name}": content for name, content in (UNOPENED | {"a.csv": POINTER}).items()})
    tree.write({".ignore": "node_modules\n"})
    assert said(call("content", "absent")) == ({}, True)


@pytest.mark.parametrize("link", ["bazel-bin", "node_modules/shared"])
def test_an_ignored_link_that_leads_out_is_named_on_an_empty_answer_alone(tree, link):
    tree.write(
        {"out/a.h": "stub", "ws/.ignore": "bazel-*\nnode_modules\n", "ws/node_modules": None, "ws/a.py": "needle"}
    )
    os.chdir("ws")
    os.symlink("../" * (link.count("/") + 1) + "out", link)
    envelope, beside_a_match = call("content", "stub"), call("content", "needle")
    assert said(envelope) == ({"SYMLINK_SKIPPED": [link]}, False)
    assert filters(follow(warnings(envelope)["SYMLINK_SKIPPED"]["command"])) == {f"{link}/a.h": ["ignore"]}
    assert (said(beside_a_match), beside_a_match["commands"]) == (({}, True), [])


def test_the_links_that_tools_make_are_not_named(tree):
    tree.write({"python": "#!/bin/sh\n", "ws/.ignore": ".venv\nnode_modules\n", "ws/.venv/bin": None})
    tree.write(
        {"ws/node_modules/.pnpm/a@1/node_modules/a/index.js": "", "ws/node_modules/.pnpm/b@1/node_modules": None}
    )
    os.chdir("ws")
    os.symlink(tree.root / "python", ".venv/bin/python")
    os.symlink(".pnpm/a@1/node_modules/a", "node_modules/a")
    os.symlink("../../a@1/node_modules/a", "node_modules/.pnpm/b@1/node_modules/a")
    os.symlink(os.path.abspath("node_modules/a"), "node_modules/absolute")
    assert said(call("content", "absent")) == ({}, True)
