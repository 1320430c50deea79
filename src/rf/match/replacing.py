"""--replace: each match as a template says, in rg's notation of $1, $name, ${name} and $$."""

import re
from typing import Any

from rf.core.findings import Span, Variant
from rf.core.request import Query
from rf.match.matcher import Finder, as_rg_counts, matches_of
from rf.match.pattern import tree_with_groups
from rf.match.regex import Engine

REFERENCE = rb"\$(?:\$|(\w+)|\{(\w+)\})"


class Replacer:
    def __init__(self, template: str, query: Query, variant: Variant, finder: Finder, engine: Engine) -> None:
        self.template = template.encode(errors="surrogateescape")
        self.finder = finder
        self.regex: Any = None
        self.numbers: dict[bytes, int] = {}
        names = {found[1] or found[2] for found in re.finditer(REFERENCE, self.template)}
        if names - {None, b"0"} and not query.fixed and any("(" in pattern for pattern in query.patterns):
            self._compile(query, variant, engine)

    def _compile(self, query: Query, variant: Variant, engine: Engine) -> None:
        """The pattern again, with its groups, which a search has no use for."""
        if query.pcre or engine.NAME == "re2":  # the translation for RE2 keeps no groups
            from rf.match.pcre import Pcre

            self.regex = Pcre(query, engine).forms[variant].regex
            numbers = dict(self.regex.groupindex)
        else:
            node, names = tree_with_groups(query, variant, engine)
            self.regex = engine.compile_tree(node)
            numbers = {name: number for number, name in enumerate(names, 1) if name}
        self.numbers = {name.encode(): number for name, number in numbers.items()}

    def apply(self, data: bytes) -> tuple[bytes, list[Span]]:
        """The text with its matches replaced, and where the replacements lie in it."""
        parts: list[bytes] = []
        spans: list[Span] = []
        at = size = 0
        matches = matches_of(self.regex, data, 0, len(data)) if self.regex else ()
        with_groups = {found.span(): found for found in matches}
        for start, end in as_rg_counts(self.finder.occurrences(data + b"\n", 0, len(data))):
            if start == len(data) and data.endswith(b"\n"):  # what follows the last line end is no line
                break
            new = self._expanded(data[start:end], with_groups.get((start, end)))
            size += start - at
            spans.append((size, size + len(new)))
            parts += [data[at:start], new]
            at, size = end, size + len(new)
        return b"".join([*parts, data[at:]]), spans

    def _expanded(self, whole: bytes, found: Any) -> bytes:

        def group(reference: re.Match[bytes]) -> bytes:
            name = reference[1] or reference[2]
            if not name:
                return b"$"
            number = int(name[:9]) if name.isdigit() else self.numbers.get(name)
            if number == 0:
                return whole
            try:
                return (found and number and found.group(number)) or b""
            except IndexError:
                return b""

        return re.sub(REFERENCE, group, self.template)
