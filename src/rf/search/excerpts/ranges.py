"""The lines that a target of `rf show` stands for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from rf.core.failure import Failure, TooLarge, Unreadable, closest, quoted
from rf.core.findings import Hit
from rf.core.follow_up import WITHOUT_TIME_LIMIT, FollowUp
from rf.core.limits import BODY_CHARS, LINES_AROUND, WARNING_FILES
from rf.core.lines import Entry, Excerpt, ShownSymbol
from rf.core.progress import TimeUp
from rf.core.source import Target
from rf.core.wording import counted, series
from rf.files.formats import streams, text
from rf.files.formats.shapes import Part
from rf.search.display import Line, show
from rf.search.excerpts.excerpts import Order
from rf.search.excerpts.labels import Labeller, MaskedCode
from rf.search.excerpts.masking import Masks
from rf.search.pipeline import Search
from rf.symbols import has_parser

MOST_CANDIDATES = 20
NUMBERS = r"([0-9]{1,15})(?:(?:-|,|\.\.)([0-9]{1,15})?|:[0-9]+)?"  # a column, as in an error message, is dropped


class Range(NamedTuple):
    hit: Hit
    member: str | None
    first: int
    last: int
    symbol: ShownSymbol | None = None  # the one that was found around a line

    def holds(self, other: "Range") -> bool:
        is_same_text = (self.hit.name, self.member) == (other.hit.name, other.member)
        return is_same_text and self.first <= other.first and other.last <= self.last


def resolve(search: Search, target: Target) -> Range:
    try:
        return _Resolver(search, target).range()
    except TimeUp:
        message = f"Time ran out reading {quoted(target.path)}."
        raise Failure("ENVIRONMENT", message, "Lift the limit.", WITHOUT_TIME_LIMIT) from None


@contextmanager
def _parts(search: Search, hit: Hit) -> Iterator[Iterator[Part]]:
    try:
        with hit.source.open(search.request.environment) as file:
            yield text.parts(file, hit.name, search.request.limits.max_filesize)
    except Unreadable as error:
        raise Failure(
            "INVALID_INPUT", f"Can't read {quoted(hit.name)}: {error}.", "Unpack it with its own tool."
        ) from None
    except TooLarge:
        raise Failure(
            "INVALID_INPUT", f"{quoted(hit.name)} unpacks past the limit.", "Give --max-filesize 0."
        ) from None


def _blocks(search: Search, hit: Hit, member: str | None) -> Iterator[streams.Block]:
    with _parts(search, hit) as parts:
        for part in islice((each for each in parts if each.member == member), 1):
            # Of a line too long to hold, the first piece is enough.
            for block in streams.blocks(part.open(), search.progress.check):
                if not block.resumed:
                    yield block._replace(data=block.data if block.data.endswith(b"\n") else block.data + b"\n")


def excerpt(search: Search, wanted: Range, order: Order) -> Excerpt | None:
    first = wanted.first + order.skip
    last, number = min(wanted.last, first + order.keep - 1), 1
    mask, entries = Masks(search.request).of(wanted.hit, wanted.member), []
    try:
        for block in _blocks(search, wanted.hit, wanted.member):
            if number > last:
                break
            if mask:
                mask.read(block.data, number)
            count = block.data.count(b"\n")
            for at, data in enumerate(block.data.split(b"\n")[:count] if number + count > first else (), number):
                if first <= at <= last:
                    line = Line(data.removesuffix(b"\r"), at, binary=0 in data)
                    entries.append(Entry(at, text=show(line, None, mask, width=BODY_CHARS)))
            number += count
    except TimeUp:
        search.progress.timed_out = True
    return Excerpt(1, wanted.last - wanted.first + 1, entries, member=wanted.member, symbol=wanted.symbol)


class _Resolver:
    def __init__(self, search: Search, target: Target) -> None:
        self.search, self.target = search, target
        self.hit = Hit(target.source, target.number)
        self.member, self.selector = self._member(target.rest)
        self.file = f"{target.path}!{self.member}" if self.member else target.path

    def _instead(self, *targets: str) -> FollowUp:
        return FollowUp(drop=("cursor",), new_args={self.target.number: targets})

    def _all(self, symbols: list[ShownSymbol]) -> FollowUp:
        return self._instead(*(f"{self.file}:{each.line}-{each.end_line}" for each in symbols))

    def _member(self, rest: str) -> tuple[str | None, str]:
        """The member that is meant, and what follows its name."""
        with _parts(self.search, self.hit) as parts:
            members = [part.member for part in parts]
        names, path = [name for name in members if name is not None], self.target.path
        if not rest.startswith("!") and (len(members) == 1 or None in members):
            return members[0] if len(members) == 1 else None, rest[1:]
        for end in (len(rest), *reversed([found.start() for found in re.finditer(":", rest)][:16])):
            typed = rest[1:end]
            meant = [typed] if typed in names else [name for name in names if name.endswith("/" + typed)]
            if len(meant) == 1:
                return meant[0], rest[end + 1 :]
            if meant:
                message = f"{quoted(typed)} has {len(meant)} candidates: {', '.join(meant[:WARNING_FILES])}."
                raise Failure(
                    "AMBIGUOUS_NAME", message, "Give the path of one.", self._instead(f"{path}!{meant[0]}{rest[end:]}")
                )
        if not names:
            raise Failure("INVALID_INPUT", f"{quoted(path)} has no members.", "Drop the ! and what follows it.")
        typed = rest[1:].partition(":")[0] if rest.startswith("!") else ""
        near = closest(typed, names[:2000]) or names[0]
        remedy = f"Name one of its {counted(len(names), 'member')}, such as {series(names[:WARNING_FILES])}."
        if typed:
            raise Failure(
                "PATH_NOT_FOUND",
                f"{quoted(path)} has no member {quoted(typed)}.",
                remedy,
                self._instead(f"{path}!{near}"),
            )
        raise Failure("INVALID_INPUT", f"{quoted(path)} has several members.", remedy, self._instead(f"{path}!{near}"))

    def range(self) -> Range:
        numbers = re.fullmatch(NUMBERS, self.selector)
        if self.selector and not numbers:
            symbol = self._named(self.selector)
            return Range(self.hit, self.member, symbol.line, symbol.end_line)
        count = sum(block.data.count(b"\n") for block in _blocks(self.search, self.hit, self.member))
        if not numbers:
            return Range(self.hit, self.member, 1, count)
        is_range = numbers[0] != numbers[1] and ":" not in numbers[0]
        first = int(numbers[1])
        last = int(numbers[2] or count) if is_range else first
        if not 1 <= first <= last <= count:
            raise self._bad_range(first, last, count)
        if is_range:
            return Range(self.hit, self.member, first, last)
        code = self._code()
        if code and (around := code.code.symbol_at(first)):
            return Range(self.hit, self.member, around.line, min(count, around.end_line), code.shown(around))
        return Range(self.hit, self.member, max(1, first - LINES_AROUND), min(count, last + LINES_AROUND))

    def _code(self) -> MaskedCode | None:
        return Labeller(self.search.request, Masks(self.search.request)).file(self.hit, self.member)

    def _outline(self) -> list[ShownSymbol]:
        code = self._code()
        return [code.shown(symbol) for symbol in code.code.outline()] if code else []

    def _bad_range(self, first: int, last: int, count: int) -> Failure:
        message = f"{quoted(self.file)} has {counted(count, 'line')}, and {quoted(self.selector)} is no range of them."
        nearest = sorted(self._outline(), key=lambda each: max(each.line - first, first - each.end_line, 0))
        low, high = (max(1, min(count, number)) for number in sorted((first, last)))
        correction = (
            self._instead(f"{self.file}:{low}-{high}" if low < high else f"{self.file}:{low}") if count else None
        )
        return Failure("INVALID_INPUT", message, "Lines count from 1." + _offered(nearest), correction)

    def _named(self, name: str) -> ShownSymbol:
        code = self._code()
        if code is None:
            cause = "is in no language that has symbols, or is too large" if has_parser() else "needs ast-grep-py"
            raise Failure("INVALID_INPUT", f"{quoted(self.file)} {cause}.", "Give a line or a range, as in FILE:10-40.")
        found = code.code.definitions(name)
        exact = [each for each in found if each.name == name.replace("::", ".")] or found
        candidates = [each for each in exact if each.rank == exact[0].rank or each.name != exact[0].name]
        best = list(map(code.shown, candidates[:MOST_CANDIDATES]))
        if len(best) == 1:
            return best[0]
        if best:
            message = f"{quoted(name)} has {len(candidates)} candidates in {self.file}."
            raise Failure("AMBIGUOUS_NAME", message, "Give a full name or a range." + _offered(best), self._all(best))
        symbols = sorted(self._outline(), key=lambda each: -_likeness(name, each))
        why = f" It was not parsed: {code.code.skipped}." if code.code.skipped else ""
        is_near = symbols and _likeness(name, symbols[0]) >= 0.6 and not symbols[0].masked
        correction = self._instead(f"{self.file}:{symbols[0].name}") if is_near else None
        remedy = "For all its symbols, use rf outline." + _offered(symbols)
        raise Failure("PATH_NOT_FOUND", f"{quoted(self.file)} has no symbol {quoted(name)}.{why}", remedy, correction)


def _likeness(name: str, symbol: ShownSymbol) -> float:
    from difflib import SequenceMatcher  # few calls get here

    spellings = (symbol.name, symbol.name.rpartition(".")[2])
    return max(SequenceMatcher(None, name[:200].lower(), each.lower()).ratio() for each in spellings)


def _offered(symbols: list[ShownSymbol]) -> str:
    named = [f"{each.name} {each.line}-{each.end_line}" for each in symbols[:WARNING_FILES]]
    return f" Nearest: {', '.join(named)}." if named else ""
