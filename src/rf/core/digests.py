"""Short hashes that are the same in every run."""

import hashlib


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def fingerprint(*parts: object) -> str:
    """For plain values, of which `ascii` gives the same text in every run."""
    return digest(ascii(parts).encode())
