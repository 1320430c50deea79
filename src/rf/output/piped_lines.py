"""--no-heading, --vimgrep and -I: stdout has rg's lines for the files that plain -l gives, and nothing else."""

from typing import NamedTuple

from rf.core.findings import Hit, Unread
from rf.core.request import Request
from rf.core.session import Host
from rf.output.style import safe
from rf.search.excerpts import printing
from rf.search.excerpts.printer import between_files
from rf.search.pipeline import Search


class Printed(NamedTuple):
    held: bytes  # all of it, where the host has no stdout to write to
    masked: bool
    unread: list[Unread]


def print_lines(host: Host, search: Search, request: Request, hits: list[Hit]) -> Printed:
    held, masked, unread = bytearray(), False, []
    write, separator = host.write_stdout or held.extend, between_files(request)
    listed = [hit for hit in hits if "\n" not in hit.name or request.run.null]
    for piece in printing.pieces(search, request, listed):
        if isinstance(piece, Unread):
            unread.append(piece)
        elif piece.data:
            data, separator, masked = piece.data.removeprefix(separator), b"", masked or piece.masked
            write(_for_a_terminal(data) if host.terminal else data)
    return Printed(bytes(held), masked, unread)


def _for_a_terminal(data: bytes) -> bytes:
    lines = data.decode(errors="replace").replace("\r\n", "\n").split("\n")
    return "\n".join(map(safe, lines)).encode()
