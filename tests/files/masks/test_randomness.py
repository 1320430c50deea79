"""Random tokens are told from identifiers, ids and checksums."""

import base64
import random
import re
import string
import sysconfig
import uuid
from pathlib import Path

import pytest
from planted_secrets import MIXED, is_printed

from rf.files.masks.randomness import random_tokens


@pytest.mark.parametrize(
    ("letters", "length", "most_missed"),
    [
        (MIXED, 16, 0.02),
        (MIXED, 20, 0.01),
        (MIXED, 32, 0.001),
        (string.ascii_letters, 20, 0.015),
        (string.ascii_lowercase + string.digits, 20, 0.01),
        (string.ascii_uppercase + string.digits, 20, 0.015),
        (string.ascii_lowercase, 20, 0.06),
        (MIXED + "-_", 20, 0.035),
        (MIXED + "+/", 40, 0.002),
    ],
)
def test_nearly_every_random_token_is_found(letters, length, most_missed):
    dice, missed = random.Random(1), 0
    for _ in range(2000):
        token = shown = "".join(dice.choices(letters, k=length))
        for start, end in random_tokens(token):
            shown = f"{token[:start]} {token[end:]}"
        missed += is_printed(token, shown)
    assert missed / 2000 <= most_missed


def test_the_identifiers_of_the_standard_library_stay():
    library = Path(sysconfig.get_path("stdlib"))
    files = [
        path for folder in (".", "unittest", "xml/dom", "logging", "asyncio") for path in library.glob(f"{folder}/*.py")
    ]
    names = {
        name for path in files for name in re.findall(r"(?:def |class |\.)(\w{16,})", path.read_text(errors="replace"))
    }
    assert len(names) > 1000
    assert [name for name in names if random_tokens(name)] == []


@pytest.mark.parametrize(
    "form",
    [
        "commit {hex40}",
        "v1.2.3-14-g{hex40}",
        "uses: actions/checkout@{hex40}",
        "id: {uuid} {UUID}",
        "image@sha256:{hex64}",
        "0x{hex40}ULL",
        '"integrity": "sha512-{base64}"',
        "example.com/a v0.0.0-20210101000000-{hex40:.12}/go.mod h1:{base64}",
        "a/b.py,sha256={base64url},120",
        '"contentHash": "{base64}"',
        "/ts-node/10.9.1_{base32:.26}:",
        "assets/index-{base64url:.8}.js main.{hex40:.20}.css chunk-{base32:.20}.js",
        "https://files.example.com/packages/ab/cd/{hex64}/typing_extensions-4.12.2-py3-none-any.whl",
        "https://example.com/Owner/SomeProject/blob/{hex40}/src/main/java/XMLHttpRequestV2Factory.java#L10",
        "src=data:image/png;base64,{base64}",
        "ssh-ed25519 {base64} me@host",
        "getWeeksInWeekYear xmlXPathNewBoolean mmUVD_LMI_JRBC_IB_VMID TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
        string.ascii_letters + string.digits,
    ],
)
def test_ids_checksums_and_names_stay(form):
    dice = random.Random(1)
    for _ in range(200):
        data = dice.randbytes(32)
        text = form.format(
            hex40=data[:20].hex(),
            hex64=data.hex(),
            uuid=uuid.UUID(bytes=data[:16]),
            UUID=str(uuid.UUID(bytes=data[16:])).upper(),
            base64=base64.b64encode(data).decode(),
            base64url=base64.urlsafe_b64encode(data).decode().rstrip("="),
            base32=base64.b32encode(data).decode().lower(),
        )
        assert random_tokens(text) == [], text


def test_the_words_around_a_token_stay():
    text = "https://example.com/hooks/Zq7mK29xPv81Kd4RtB6w/status/logo.png"
    assert [text[start:end] for start, end in random_tokens(text)] == ["Zq7mK29xPv81Kd4RtB6w"]
