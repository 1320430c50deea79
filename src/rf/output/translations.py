"""Tells the files that are translations of one another, from their paths."""

import locale
import re
from collections.abc import Iterator

from rf.core.findings import Hit

FEWEST_SIBLINGS = 4  # is.js, to.js and id.js are no translations
# As in de, pt_BR, zh-Hans, es-419 and Android's pt-rBR, between separators.
LOCALE = re.compile(r"(?<![^/._-])[a-z]{2,3}(?:[_-](?:r?[A-Z]{2}|[A-Z][a-z]{3}|\d{3}|[a-z]{2}))*(?=[/.])")
ENGLISH = re.compile(r"en(?<![^/._-]en)(?![a-z])")  # with the letters first, it is found far sooner
SIGNS = (
    *("locale", "i18n", "l10n", "lang", "translat", "messages", ".lproj/", "/values-"),
    *(".po\n", ".arb\n", ".xlf\n", ".resx\n"),  # at the end of a path
)
LANGUAGES = frozenset(re.split("[_.@]", name)[0] for name in locale.locale_alias)


def translated(hits: list[Hit]) -> dict[str, list[Hit]]:
    """By the name of each file in the default locale, its siblings that differ from it only by their locale."""
    groups: dict[tuple[str, str, tuple[str, ...]], dict[str, Hit]] = {}
    for hit in _candidates(hits):
        for before, code, after in _locales_in(hit.name):
            groups.setdefault((before, after, hit.filters), {})[code] = hit
    by_name = {hit.name: hit for hit in hits} if groups else {}
    result: dict[str, list[Hit]] = {}
    taken: set[str] = set()
    for (before, after, _), group in sorted(groups.items(), key=lambda item: -len(item[1])):
        siblings = {code: hit for code, hit in group.items() if hit.name not in taken}
        english = min((code for code in siblings if ENGLISH.match(code)), key=_english_first, default=None)
        is_marked = _has_sign(before + after)
        known = {code: hit for code, hit in siblings.items() if re.split("[_-]", code)[0] in LANGUAGES}
        if not is_marked:  # then any other short word is more likely a module's name than a rare language
            siblings = known
        if len(known) < FEWEST_SIBLINGS or not (english or is_marked):
            continue
        without_locale = by_name.get(before[:-1] + after)  # messages.properties, or values/strings.xml
        default = without_locale or siblings[english or min(known)]
        result.setdefault(default.name, []).extend(hit for hit in siblings.values() if hit is not default)
        taken.update(hit.name for hit in (default, *siblings.values()))
    return result


def _candidates(hits: list[Hit]) -> list[Hit]:
    """A quick test that few files pass: a translation has a sign in its path, or else an English sibling."""
    names = [hit.name for hit in hits]
    places = [place for name in filter(ENGLISH.search, names) for place in _locales_in(name)]
    starts = tuple({before for before, code, _ in places if ENGLISH.match(code)})
    paths = list(map(_searchable, names))
    signs = filter("".join(paths).__contains__, SIGNS)
    with_sign = {path for sign in signs for path in paths if sign in path}
    rows = zip(hits, names, paths, strict=True)
    return [hit for hit, name, path in rows if path in with_sign or name.startswith(starts)]


def _searchable(path: str) -> str:
    return f"/{path.lower()}\n"


def _has_sign(path: str) -> bool:
    return any(map(_searchable(path).__contains__, SIGNS))


def _locales_in(path: str) -> Iterator[tuple[str, str, str]]:
    """Each as what precedes it, itself, and what follows it."""
    at = 0
    while found := LOCALE.search(path, at):
        yield path[: found.start()], found[0], path[found.end() :]
        at = found.start() + 1


def _english_first(code: str) -> tuple[bool, bool, str]:
    return code != "en", not code.upper().endswith("US"), code
