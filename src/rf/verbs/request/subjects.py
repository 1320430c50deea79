"""The symbols that `refs` and `calls` are asked about: NAME as for `def`, FILE:Name or FILE:LINE."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rf.core.environment import printed
from rf.core.failure import Failure, closest, quoted
from rf.core.findings import Hit, Unread
from rf.core.follow_up import FollowUp
from rf.core.limits import WARNING_FILES
from rf.core.result import Json
from rf.core.wording import counted
from rf.files.sources.file import File
from rf.output import envelope
from rf.output.respond import hint_warning
from rf.search.codebase import Codebase
from rf.search.definers import Located, query_for
from rf.search.hints import definition_hints
from rf.search.inheritance import Inheritance
from rf.search.lookup import TYPES, Lookup, Meaning
from rf.search.pipeline import Search
from rf.search.relations import limits
from rf.search.relations.files import absolute
from rf.search.relations.session import Relations
from rf.search.relations.targets import Target, target_at, unresolved_target
from rf.symbols import spelling
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.resolvers.texts import places_of, words_on_line
from rf.symbols.symbol import Rank, Span, Symbol
from rf.verbs.request import names
from rf.verbs.request.paths import check_inside_root, check_path, nearest_path, root_of, with_home
from rf.verbs.verb import Arg, Call

SUBJECT = Arg("name", "A name, Outer.name, FILE:Name, or FILE:LINE for its symbol.")
NO_CODE = frozenset(("heading", "key", "test", "table", "target", "rule"))
NAMED_CONSTRUCTORS = ("c", "cpp", "csharp", "dart", "groovy", "java")  # a .h file may be C++
SECONDS_TO_GO_ON = 1  # after the search for the definition has used up the time


@dataclass
class Subjects:
    targets: list[Target] = field(default_factory=list)
    warnings: list[Json] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def read(call: Call, relations: Relations, typed: str, flag: str | None = None, wants_body: bool = False) -> Subjects:
    """`flag` is the one whose value `typed` is, if it isn't the first argument.

    `wants_body` is for a verb that reads the symbol's own lines, and so prefers a function to a field.
    """
    subjects = _in_file(call, relations, typed, flag, wants_body) or _by_name(call, relations, typed, flag, wants_body)
    if left := subjects.targets[limits.MOST_TARGETS :]:
        del subjects.targets[limits.MOST_TARGETS :]
        more = counted(len(left), "more definition was", "more definitions were")
        files = dict.fromkeys(relations.hit_of(target.path).name for target in left)
        subjects.warnings.append(envelope.warning("LIMIT_REACHED", f"{more} not looked at; rf def lists all.", files))
    return subjects


def instead(typed: str, new: str, flag: str | None = None) -> FollowUp:
    if flag:
        return FollowUp(drop=("cursor",), values={(flag, typed): [new]})
    return FollowUp(drop=("cursor",), new_args={0: new})


def _in_file(call: Call, relations: Relations, typed: str, flag: str | None, wants_body: bool) -> Subjects | None:
    """None if no file is meant: `Outer::name` and `module:function` have colons too."""
    cuts = [found.start() for found in re.finditer("(?<!:):(?!:)", typed)][:16]
    for cut in reversed(cuts):
        path = with_home(call.environment, typed[:cut])
        if cut and os.path.isfile(call.environment.path(path)):
            check_path(call, path)
            selected = _selected(relations, Hit(File(printed(path)), 0), typed, cut, flag)
            return Subjects(_targets(relations, selected, wants_body))
    path = typed[: cuts[0]] if cuts else typed
    if os.path.isfile(call.environment.path(path)) and language_of(path):
        raise Failure("INVALID_INPUT", f"{quoted(typed)} is a file.", "Give FILE:Name or FILE:LINE.")
    if cuts and ("/" in path or language_of(path)):
        check_inside_root(call.environment, path)
        near = None if root_of(call.environment) else nearest_path(call.environment, path)
        correction = instead(typed, near + typed[len(path) :], flag) if near else None
        raise Failure("PATH_NOT_FOUND", f"{quoted(path)} is no file.", "Name one, or give the name alone.", correction)
    return None


def _selected(relations: Relations, hit: Hit, typed: str, cut: int, flag: str | None) -> list[Located]:
    file, selector, code = typed[:cut], typed[cut + 1 :], Codebase(relations.search.request).code(hit)
    if code is None:
        message = f"{quoted(file)} is in no language that has symbols, or is too large."
        raise Failure("INVALID_INPUT", message, "To find a word, use rf content -w.")
    if number := re.fullmatch(r"([0-9]{1,9})(?:[-:][0-9]*)?", selector):
        line = int(number[1])
        if symbol := _symbol_on(code, line):
            return [Located(hit, symbol)]
        if prototype := _prototype(relations, hit, words_on_line(code.data, line)):
            return prototype
        raise Failure("INVALID_INPUT", f"Line {line} of {quoted(file)} is in no symbol.", "rf outline lists them.")
    for name in spelling.spellings(selector):
        if found := code.definitions(name):
            exact = [each for each in found if each.name == name]
            return [Located(hit, each) for each in exact or found]
    name = spelling.dotted(selector)
    if elsewhere := _prototype(relations, hit, places_of(code.data, name)) or _inherited(relations, hit, name):
        return elsewhere
    names = [each.name for each in code.outline() if each.kind not in NO_CODE]
    near = closest(name, names) or closest(name, [each.rpartition(".")[2] for each in names])
    why = f" It was not parsed: {code.skipped}." if code.skipped else ""
    correction = instead(typed, f"{file}:{near}", flag) if near else None
    message = f"{quoted(file)} has no symbol {quoted(name)}.{why}"
    raise Failure("PATH_NOT_FOUND", message, "rf outline lists them.", correction)


def _symbol_on(code: Code, line: int) -> Symbol | None:
    """The first that is defined on the line, or else the one around it."""
    around = code.symbol_at(line)
    if around and around.name_line == line < around.end_line:  # which spares the outline of the whole file
        return around
    return next((each for each in code.outline() if each.name_line == line), around)


def _prototype(relations: Relations, hit: Hit, words: Iterable[Span]) -> list[Located]:
    """The first of the words that declares a function. An outline doesn't list those."""
    path = absolute(relations.environment, hit.name)
    resolver, file = relations.project.resolver(path), relations.project.file(path)
    if resolver is None or file is None:
        return []
    for name in (resolver.node_at(file, start) for start, _ in words):
        declared = resolver.definition_at(name) if name.kind in resolver.name_kinds else None
        if declared and declared.is_declaration:
            line = name.line
            return [Located(hit, Symbol(declared.name, "function", line, line, line, "", line, Rank.SIGNATURE))]
    return []


def _inherited(relations: Relations, hit: Hit, name: str) -> list[Located]:
    """For `Type.member`, where the file has the type and a base has the member."""
    owner, member = spelling.split(name)
    if not owner or not member:
        return []
    lookup = Lookup(relations.finder.own_search(query_for(relations.search.request.query, name)))
    types = [each for each in lookup.definers.located_in(hit, owner) if each.symbol.kind in TYPES]
    definer = Inheritance(lookup.origins, member).definer_for(types[0]) if types else None
    return definer.members if definer else []


def _by_name(call: Call, relations: Relations, typed: str, flag: str | None, wants_body: bool) -> Subjects:
    """Dependencies are searched only if the project's code has no such name."""
    request, progress = relations.search.request, relations.search.progress
    query = query_for(request.query, names.checked(typed))
    found, meaning = _defined(relations.finder.own_search(query), typed)
    hints = []
    is_own_code = any(each.hit.owner == "project" and each.symbol.kind not in NO_CODE for each in found)
    if not is_own_code and not progress.timed_out:
        request = request._replace(query=query, scope=relations.whole, rows=request.rows._replace(shape="definitions"))
        search = relations.search.beside(request)
        found, meaning = _defined(search, typed)
        for hint in definition_hints.for_name(search, meaning) if not found and not progress.timed_out else ():
            hints.append(hint_warning(search, hint._replace(command=_for_flag(hint.command, typed, flag))))
    if progress.timed_out:
        progress.allow(SECONDS_TO_GO_ON)
    found = _likeliest(found, wants_body)
    if wants_body and found and all(each.member for each in found):
        message = f"{quoted(typed)} is defined only in a notebook, whose cells have no calls or commits of their own."
        raise Failure("INVALID_INPUT", message, "rf def shows it.")
    return Subjects(_targets(relations, found, wants_body), hints, meaning.occurrences.unread)


def _defined(search: Search, typed: str) -> tuple[list[Located], Meaning]:
    lookup = Lookup(search)
    meaning = lookup.meaning_of(typed)
    return [each for each in lookup.symbols(meaning) if not each.hit.read_as.container], meaning


def _for_flag(command: FollowUp, typed: str, flag: str | None) -> FollowUp:
    """A hint repairs the first argument, and here the name may be a flag's value."""
    name = command.new_args.get(0)
    return instead(typed, name, flag) if flag and command.verb is None and isinstance(name, str) else command


def _likeliest(found: list[Located], wants_body: bool) -> list[Located]:
    """A heading, a key or a copy in dist/ is meant only if the project's code has no such name."""
    found = [each for each in found if each.symbol.kind not in NO_CODE] or found
    found = [each for each in found if each.hit.owner == "project"] or found
    if wants_body:
        return [each for each in found if each.symbol.kind != "field"] or found
    if any(each.symbol.kind in TYPES for each in found):  # a type's uses include those of its constructors
        return [each for each in found if not _is_constructor(each)]
    return found


def _is_constructor(found: Located) -> bool:
    """One that has its type's name."""
    (owner, word), language = spelling.split(found.symbol.name), language_of(found.hit.name)
    is_namesake = found.symbol.kind == "method" and spelling.split(owner)[1] == word
    return is_namesake and language is not None and language.name in NAMED_CONSTRUCTORS


def _targets(relations: Relations, found: list[Located], wants_body: bool) -> list[Target]:
    """`x.run = () => {}` is used as the field that it sets, but its body is its own.

    So is that of a setter, or of a function's variant for another platform.
    """
    targets: list[Target] = []
    for hit, symbol, _ in found:
        path = absolute(relations.environment, hit.name)
        relations.finder.hits.setdefault(path, hit)
        if len(targets) <= limits.MOST_TARGETS + WARNING_FILES:
            relations.project.start_afresh()
            target = target_at(relations.project, path, symbol.name_line, symbol.name)
            if wants_body and (target.path, target.line) != (path, symbol.name_line):
                target = unresolved_target(path, symbol.name, symbol.name_line)
            bodies = [(each.path, each.line) for each in targets if each == target]
            has_body = symbol.kind in ("function", "method") and symbol.rank != Rank.SIGNATURE
            if not bodies or (wants_body and has_body and (target.path, target.line) not in bodies):
                targets.append(replace(target, is_third_party=hit.is_third_party, listed_as=symbol.kind))
        else:  # it is only counted
            targets.append(Target((path, symbol.name_line), symbol.name, path, symbol.name_line, -1, ""))
    return targets


def not_read(relations: Relations, *subjects: Subjects) -> list[Unread]:
    """What went unread and may hold a use. A dependency holds none, nor does an archive."""
    unread = [each for one in subjects for each in one.unread] + list(relations.finder.unread.values())
    unread += [Unread("UNREADABLE", relations.hit_of(path).name, "too large") for path in relations.uses.unreadable]
    is_packed = ("LARGE_SKIPPED", "DAMAGED_SKIPPED", "NOT_DECODED")
    own = [each for each in unread if not each.hidden_by.third_party]
    return [each for each in own if each.code not in is_packed or language_of(each.path)]
