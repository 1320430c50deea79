"""Short hashes that are the same in every run."""

import sys
from importlib import import_module

try:  # hashlib loads OpenSSL, which takes a twentieth of a small search
    sha256 = import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:
    sha256 = import_module("hashlib").sha256


def digest(data: bytes) -> str:
    return str(sha256(data).hexdigest()[:16])


def fingerprint(*parts: object) -> str:
    """For plain values, of which `ascii` gives the same text in every run."""
    return digest(ascii(parts).encode())
