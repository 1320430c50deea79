"""Files whose text is out of rf's reach: formats that it doesn't open, and pointers to content that isn't there."""

# The first bytes of each format that holds text.
FORMATS = {
    b"%PDF-": "PDF",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "rar",
    b"\x04\x22\x4d\x18": "lz4",
    b"\x1f\x9d\x90": "compress",
    b"LZIP\x01": "lzip",
    b"MSCF\0\0\0\0": "cab",
    b"!<arch>\ndebian": "deb",
    b"\xed\xab\xee\xdb": "rpm",
    b"PAR1\x15": "Parquet",
}
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # which installers and thumbnail caches are too
OFFICE_SUFFIXES = (".doc", ".xls", ".ppt", ".docx", ".xlsx", ".pptx")
BROTLI_SUFFIX = ".br"  # it has no mark
TOLD_BY_NAME = (".tar", ".pdf", BROTLI_SUFFIX)
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
LFS_POINTER_BYTES = 1024
FIRST_BYTES = (*FORMATS, COMPOUND_FILE, LFS_POINTER)
MEDIA_SUFFIXES = frozenset(
    "png apng jpg jpeg jxl gif bmp ico icns webp avif heic heif tif tiff tga dds ktx exr hdr psd xcf svg raw cr2 dng"
    " ttf ttc otf woff woff2 eot pfb"
    " mp3 wav ogg oga opus flac aac aif aiff m4a wma mid midi mp4 m4v mov avi mkv webm wmv flv mpg mpeg ogv"
    " fbx glb blend".split()
)


def format_of(name: str, head: bytes) -> str | None:
    if head.startswith(COMPOUND_FILE) and name.lower().endswith(OFFICE_SUFFIXES):
        return "an old or encrypted Office format"
    if name.endswith(BROTLI_SUFFIX) and not _is_readable(head):
        return "brotli"
    if name.endswith(".pdf") and b"%PDF-" in head[:1024]:  # readers allow other bytes before it
        return "PDF"
    if not head.startswith(FIRST_BYTES):
        return None
    return next((label for first_bytes, label in FORMATS.items() if head.startswith(first_bytes)), None)


def _is_readable(head: bytes) -> bool:
    return "\ufffd" not in head[:1024].decode(errors="replace")[:-1]


def is_lfs_pointer(name: str, head: bytes) -> bool:
    """To a file that could hold text."""
    is_pointer = head.startswith(LFS_POINTER) and len(head) < LFS_POINTER_BYTES and b"\noid " in head
    return is_pointer and name.rpartition(".")[2].lower() not in MEDIA_SUFFIXES
