"""Turns the places that an extractor found into symbols: nested, qualified, ranked, and with their doc comments."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rf.core.limits import TEXT_CHARS
from rf.symbols.symbol import Rank, Span, Symbol, span_at

VALUES = ("variable", "constant")
_UNSCOPED = ("field", "attribute", "test", "global")
_RANKS = {
    "macro": Rank.MACRO,
    "table": Rank.TABLE,
    "target": Rank.TARGET,
    "rule": Rank.RULE,
    "heading": Rank.HEADING,
    "field": Rank.FIELD,
    "key": Rank.KEY,
    "test": Rank.TEST,
}
_PREFIX_BYTES = 200  # of modifiers before a definition on its line
_SIGNATURE_BYTES = 4000


class Definition(NamedTuple):
    span: Span
    kind: str  # of symbol, or one of those that `Builder` describes
    name: Span = (0, 0)
    owners: tuple[Span, ...] = ()  # what the definition itself qualifies its name with
    body: int | None = None  # where it starts


class Places(NamedTuple):
    """Where an extractor found what. All but the definitions are in file order."""

    definitions: list[Definition]
    comments: list[Span]
    decorators: list[Span]
    imports: list[Span]
    has_errors: bool = False


class Entry(NamedTuple):
    symbol: Symbol
    span: Span
    name: Span
    is_definition: bool = True
    is_label: bool = True  # or else a match in it goes with the function around it
    may_repeat: bool = False  # then only the first of its name counts, and only if nothing else declares that


@dataclass(frozen=True)
class Structure:
    entries: list[Entry]  # an outer symbol comes before those inside it
    comments: list[Span]
    imports: list[Span]
    has_errors: bool = False

    def overlapping(self, start: int, end: int) -> list[Entry]:
        """The entries that have a byte from `start` to `end`, both included, in file order."""
        index = bisect_right(self._by_start, end, key=lambda entry: entry.span[0]) - 1
        found = []
        while index >= 0:
            entry = self._by_start[index]
            if entry.span[1] > start:
                found.append(entry)
                index -= 1
            else:
                index = self._outlasting[index]
        return found[::-1]

    @cached_property
    def _by_start(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: entry.span[0])

    @cached_property
    def _outlasting(self) -> list[int]:
        """For each entry, the nearest one before it that ends after it, or -1."""
        entries, nearest = self._by_start, list[int]()
        for index, entry in enumerate(entries):
            before = index - 1
            while before >= 0 and entries[before].span[1] <= entry.span[1]:
                before = nearest[before]
            nearest.append(before)
        return nearest


class Lines:
    """Line numbers for offsets, and back. It counts only as far into the file as it is asked."""

    STEP = 1024

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._at_steps = [1]

    def at(self, offset: int) -> int:
        step = max(offset, 0) // self.STEP
        while len(self._at_steps) <= step:
            self._count_step()
        return self._at_steps[step] + self.data.count(b"\n", step * self.STEP, max(offset, 0))

    def span(self, number: int) -> Span | None:
        """Of a line, without its line end. None if the file is shorter."""
        while self._at_steps[-1] < number and (len(self._at_steps) - 1) * self.STEP < len(self.data):
            self._count_step()
        step = max(0, bisect_left(self._at_steps, number) - 1)  # the line break before it lies in this one
        start = step * self.STEP
        for _ in range(number - self._at_steps[step]):
            start = self.data.find(b"\n", start) + 1
            if start in (0, len(self.data)):
                return None
        end = self.data.find(b"\n", start)
        return start, len(self.data) if end < 0 else end

    def _count_step(self) -> None:
        start = (len(self._at_steps) - 1) * self.STEP
        self._at_steps.append(self._at_steps[-1] + self.data.count(b"\n", start, start + self.STEP))


class _Scope(NamedTuple):
    end: int
    name: str = ""
    kind: str = ""
    is_local: bool = False
    span: Span = (0, 0)
    in_named_function: bool = False
    lines: tuple[int, ...] = ()  # on which the parts of its name stand
    this: str = ""  # the type that `self` or `this` stands for


class Conventions:
    """Where languages differ in what their definitions amount to."""

    comments_are_docs = True  # a comment right above a definition belongs to it
    decorators_are_syntax = False  # like a template's parameters, which no signature can do without
    decorated_kinds: tuple[str, ...] = ()  # those whose signatures show their decorators
    fields_are_data = False  # then only those of a named object count, and of a list of objects only the first
    functions_construct = False  # `this` in a function with a capital is an instance of it
    modules_are_types = False  # they have methods, and are as good an answer as a class
    empty_functions_have_bodies = True  # so a function without one is only a signature

    def is_scope(self, found: Definition) -> bool:
        """Whether it qualifies the names inside it."""
        return True

    def has_fields(self, found: Definition) -> bool:
        """Whether it qualifies the fields inside it."""
        return self.is_scope(found)

    def is_local(self, found: Definition) -> bool:
        """Whether it is no symbol when it stands inside a function."""
        return found.kind in (*VALUES, "field")

    def is_stub(self, data: bytes, found: Definition, decorators: bytes) -> bool:
        """Whether a function's body only stands in for one."""
        return False

    def end_of(self, data: bytes, found: Definition) -> int:
        return trimmed(data, *found.span)

    def signature_from(self, text: str) -> str:
        """From a definition's header, on one line."""
        return text

    def name_from(self, text: str) -> str:
        """A symbol's own name, from source text that is no plain identifier."""
        return " ".join(text.strip("\"'`").replace("::", ".").replace("\\", ".").split())


def trimmed(data: bytes, start: int, end: int) -> int:
    """The end of a stretch without its trailing white space."""
    while end > start and data[end - 1] in b" \t\r\n":
        end -= 1
    return end


class Builder:
    """Besides the kinds of symbol, a definition may be of one of these kinds.

    scope      qualifies the names inside it, and defines none
    anonymous  a function without a name, whose variables are local
    prototype  a method that is defined elsewhere
    attribute  a field that a method sets, or a constructor takes as a parameter
    wrapped    a function that is handed to a call, and named by where the result goes
    global     a constant that belongs to no scope, wherever it stands
    holder     something without a name that has fields
    """

    def __init__(self, lines: Lines, conventions: Conventions, places: Places) -> None:
        self.data = lines.data
        self.lines = lines
        self.conventions = conventions
        self.places = places
        leading = places.decorators + places.comments if conventions.comments_are_docs else places.decorators
        self.leading = {trimmed(self.data, start, end): start for start, end in reversed(leading)}

    def build(self) -> Structure:
        entries: list[Entry] = []
        scopes = [_Scope(len(self.data) + 1)]
        holders: list[_Scope] = []  # all that may have fields; only scopes qualify other names
        for found in sorted(self.places.definitions, key=lambda found: (found.span[0], -found.span[1])):
            _leave(scopes, found)
            _leave(holders, found)
            outer = scopes[-1]
            entry = self._entry_for(found, outer, holders[-1] if holders else None)
            name = entry.symbol.name if entry else ""
            if entry and found.kind != "scope":
                entries.append(entry)
            if found.kind in ("anonymous", "wrapped"):
                scopes.append(outer._replace(end=found.span[1], kind="function", is_local=True, span=found.span))
            elif entry and found.kind not in _UNSCOPED and self.conventions.is_scope(found):
                scopes.append(self._scope(found, entry.symbol, outer))
            if found.kind == "holder" or (entry and found.kind != "test" and self.conventions.has_fields(found)):
                lines = holders[-1].lines if holders else ()
                lines += (entry.symbol.name_line,) if entry else ()
                holders.append(_Scope(found.span[1], name, span=found.span, lines=lines))
        return Structure(entries, self.places.comments, self.places.imports, self.places.has_errors)

    def _entry_for(self, found: Definition, outer: _Scope, holder: _Scope | None) -> Entry | None:
        if found.kind in ("anonymous", "holder") or not self._counts(found, outer):
            return None
        if found.kind == "test":
            return self._test(found, outer)
        own = ".".join(self._name(span) for span in (*found.owners, found.name))
        if found.kind == "function" and outer.kind == "function" and outer.name.rpartition(".")[2] == own:
            return None  # const f = function f() {}
        if found.kind == "attribute":
            if not outer.this:
                return None
            entry = self._entry(found._replace(kind="field"), f"{outer.this}.{own}", outer)
            return entry._replace(is_label=False, may_repeat=True)
        if found.kind == "field":
            return self._field(found, own, outer, holder)
        if found.kind == "wrapped":
            entry = self._entry(found._replace(kind="function"), _joined(outer.name, own), outer)
            return entry._replace(is_label=not outer.in_named_function)
        if found.kind == "global":
            entry = self._entry(found._replace(kind="constant"), own, _Scope(0))
            return entry._replace(is_label=not outer.in_named_function)
        return self._entry(found, own if found.kind == "macro" else _joined(outer.name, own), outer)

    def _field(self, found: Definition, own: str, outer: _Scope, holder: _Scope | None) -> Entry | None:
        entry = self._entry(found, _joined((holder or outer).name, own), outer)
        entry = entry._replace(is_label=not outer.in_named_function)
        if not self.conventions.fields_are_data:
            return entry
        if holder is None and not found.owners:
            return None
        symbol = entry.symbol._replace(outer_lines=holder.lines if holder else ())
        return entry._replace(symbol=symbol, may_repeat=True)

    def _scope(self, found: Definition, symbol: Symbol, outer: _Scope) -> _Scope:
        is_function = found.kind == "function"
        owner, _, own = symbol.name.rpartition(".")
        if symbol.kind == "method":
            this = owner
        elif is_function and self.conventions.functions_construct and own[:1].isupper():
            this = symbol.name
        else:
            this = outer.this if is_function else ""
        in_named_function = is_function or outer.in_named_function
        is_local = is_function or outer.is_local
        return _Scope(found.span[1], symbol.name, found.kind, is_local, found.span, in_named_function, this=this)

    def _test(self, found: Definition, outer: _Scope) -> Entry:
        """Its name is its title alone, and its signature ends with that."""
        start, end = found.span[0], trimmed(self.data, *found.span)
        name = found.name
        if self.data.startswith((b'"', b"'"), name[0]) and self.data[name[0]] == self.data[name[1] - 1]:
            name = name[0] + 1, max(name[0] + 1, name[1] - 1)
        head = _on_one_line(self.data[max(start, name[0] - TEXT_CHARS) : name[1] + 1].decode(errors="replace"))
        if head.count("(") > head.count(")"):
            head = head.removesuffix(",") + ")"
        title = self.data[slice(*name)].decode(errors="replace")[:TEXT_CHARS]
        line, name_line, end_line = map(self.lines.at, (start, name[0], end - 1))
        symbol = Symbol(title, "test", line, end_line, name_line, _clipped(head), name_line, int(Rank.TEST))
        return Entry(symbol, (start, end), name, is_label=not outer.in_named_function)

    def _counts(self, found: Definition, outer: _Scope) -> bool:
        if found.name[0] == found.name[1]:
            return False  # made up by the parser to get past an error
        if found.kind == "prototype":
            return outer.kind in ("class", "type")
        if found.kind in ("test", "attribute"):
            return True
        return not (outer.kind == "function" and self.conventions.is_local(found))

    def _name(self, span: Span) -> str:
        name = self.data[span[0] : min(span[1], span[0] + TEXT_CHARS)].decode(errors="replace")
        return name if name.isidentifier() else self.conventions.name_from(name)

    def _entry(self, found: Definition, name: str, outer: _Scope) -> Entry:
        header = self._with_modifiers(found.span[0])
        start = self._with_leading(header)
        end = self.conventions.end_of(self.data, found)
        kind = self._kind(found, name, outer)
        signature, signature_end = self._signature(found, header, end)
        if kind in self.conventions.decorated_kinds:
            signature = self._decorated(signature, start, found.name[0])
        symbol = Symbol(
            name=name,
            kind=kind,
            line=self.lines.at(start),
            name_line=self.lines.at(found.name[0]),
            signature_end_line=self.lines.at(signature_end - 1),
            end_line=self.lines.at(end - 1),
            signature=signature,
            rank=int(self._rank(found, kind, outer, self.data[start:header])),
        )
        return Entry(symbol, (start, end), found.name, is_definition=found.kind != "prototype")

    def _kind(self, found: Definition, name: str, outer: _Scope) -> str:
        if found.kind in ("function", "prototype"):
            in_type = outer.kind in ("class", "type", "scope", *VALUES)
            in_module = outer.kind == "module" and self.conventions.modules_are_types
            return "method" if found.owners or in_type or in_module else "function"
        if found.kind == "variable" and len(bare := name.rpartition(".")[2]) > 1 and bare.isupper():
            return "constant"
        return found.kind

    def _rank(self, found: Definition, kind: str, outer: _Scope, decorators: bytes) -> Rank:
        if kind in ("function", "method"):
            if found.body is None and self.conventions.empty_functions_have_bodies:
                return Rank.SIGNATURE
            if self.conventions.is_stub(self.data, found, decorators):
                return Rank.SIGNATURE
        if kind in _RANKS:
            return _RANKS[kind]
        if kind == "module" and not self.conventions.modules_are_types:
            return Rank.MODULE
        if outer.is_local:
            return Rank.INNER
        if kind in VALUES:
            return Rank.VARIABLE if outer.kind in ("", "module") else Rank.INNER
        if kind == "type" and outer.kind == "scope":
            return Rank.INNER  # `type Item = u8;` in an impl
        return Rank.METHOD if kind == "method" else Rank.TOP_LEVEL

    def _line_prefix(self, offset: int) -> bytes:
        return self.data[max(0, offset - _PREFIX_BYTES) : offset].rpartition(b"\n")[2].removeprefix(b"\xef\xbb\xbf")

    def _with_modifiers(self, start: int) -> int:
        """Words such as `export const` lie outside the node."""
        prefix = self._line_prefix(start).lstrip()
        if not prefix:
            return start
        if re.fullmatch(rb"[\w \t*?-]*(?:__\w+\([\w, ]*\)[\w \t*]*)?", prefix):
            return start - len(prefix)
        words = re.search(rb"\b(?:(?:export|default|const|let|var) +)+$", prefix)
        return start - len(words[0]) if words else start

    def _with_leading(self, start: int) -> int:
        """Take in the decorators and comments right above."""
        while True:
            end = trimmed(self.data, max(0, start - _PREFIX_BYTES), start)
            above = self.leading.get(end)
            if above is None:
                return start
            if span_at(self.places.comments, above):
                is_apart = self.data.count(b"\n", end, start) > 1
                if is_apart or self._line_prefix(above).strip() or self.data.startswith((b"#!", b"//!"), above):
                    return start
            start = self._with_modifiers(above)

    def _signature(self, found: Definition, start: int, end: int) -> tuple[str, int]:
        """The header on one line, and where it ends. Without a body, that is a function's end, else its line's."""
        is_whole = found.kind in ("function", "prototype") and self.conventions.empty_functions_have_bodies
        if found.body is not None:
            end = found.body
        elif not is_whole and (line_end := self.data.find(b"\n", found.name[1], end)) >= 0:
            end = line_end
        end = max(min(end, found.name[1] + _SIGNATURE_BYTES), found.name[1])
        start = max(start, found.name[0] - _SIGNATURE_BYTES)
        omitted = _within(self.places.comments, start, end)
        if not self.conventions.decorators_are_syntax:
            omitted += _within(self.places.decorators, start, found.name[0])
        parts = []
        last = found.name[1]
        for omitted_start, omitted_end in [*sorted(omitted), (end, end)]:
            if part := self.data[start:omitted_start].rstrip():
                parts.append(part)
                last = start + len(part)
            start = max(start, omitted_end)
        text = _on_one_line(b" ".join(parts).decode(errors="replace"))
        return _clipped(self.conventions.signature_from(text).rstrip(" {:;=\\")), last

    def _decorated(self, signature: str, start: int, name: int) -> str:
        """The decorators get what room the signature leaves, and at least half."""
        spans = _within(self.places.decorators, start, name)
        outermost = [span for at, span in enumerate(spans) if all(span[0] >= end for _, end in spans[:at])]
        text = _on_one_line(b" ".join(self.data[slice(*span)] for span in outermost).decode(errors="replace"))
        room = max(TEXT_CHARS - len(signature) - 1, TEXT_CHARS // 2)
        return _clipped(f"{_clipped(text, room)} {signature}".lstrip())


def _leave(scopes: list[_Scope], found: Definition) -> None:
    """The names in `a, b = 1, 2` share a span, and neither is inside the other."""
    while scopes and (scopes[-1].end <= found.span[0] or scopes[-1].span == found.span):
        scopes.pop()


def _joined(outer: str, own: str) -> str:
    return f"{outer}.{own}" if outer else own


def _on_one_line(text: str) -> str:
    return " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")


def _clipped(text: str, most: int = TEXT_CHARS) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _within(spans: list[Span], start: int, end: int) -> list[Span]:
    return spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
