"""Globs that are miswritten, so that they select or exclude nothing, and the globs that were meant."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rf.core.environment import Environment, prefix_of, slashed
from rf.core.failure import quoted
from rf.core.findings import Hit
from rf.core.follow_up import FollowUp
from rf.core.progress import TimeUp
from rf.core.request import Request, Scope
from rf.core.wording import series
from rf.files.disk import is_within
from rf.files.walk.walker import Walker, root_folder
from rf.match.globs import GlobError, GlobSet, read_glob
from rf.match.regex import engine_for
from rf.search.pipeline import Search

MAX_GLOBS = 32  # a longer list was generated, and not typed


class Entry(NamedTuple):
    path: str  # as an answer prints it
    is_folder: bool = False
    in_dependency: bool = False  # inside a package of node_modules or the like


class Repaired(NamedTuple):
    globs: dict[str, list[str]]  # what stands for each miswritten glob
    paths: list[str]  # of what these match

    @property
    def typed(self) -> str:
        return f"The {'glob' if len(self.globs) == 1 else 'globs'} {series([quoted(each) for each in self.globs])}"

    @property
    def mended(self) -> str:
        return series([quoted(glob) for each in self.globs.values() for glob in each])

    def request(self, request: Request) -> Request:
        def mend(globs: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(new for old in globs for new in self.globs.get(old, [old]))

        scope = request.scope
        return request._replace(
            scope=scope._replace(globs=mend(scope.globs), caseless_globs=mend(scope.caseless_globs))
        )


def with_globs(replaced: dict[str, list[str]], drop: tuple[str, ...]) -> FollowUp:
    """The call with other globs in place of some."""
    values = {(flag, old): new for flag in ("glob", "iglob") for old, new in replaced.items()}
    return FollowUp(drop=drop, values=values)


def of_selections(search: Search, hits: list[Hit]) -> Repaired | None:
    """For the globs that select no file. `hits` are what matches without them."""
    request, entries = search.request, [Entry(hit.name) for hit in hits]
    typed = [glob for glob in _typed(request.scope) if not glob.startswith("!")]
    repairs = {glob: mended for glob in typed if (mended := _mended(request, glob, entries))}
    unused, _ = _walk(search, list(repairs), [])
    return _repaired(request, {glob: repairs[glob] for glob in unused}, entries)


def of_exclusions(search: Search, hits: list[Hit]) -> Repaired | None:
    """For the globs that exclude nothing. `hits` are the answer's rows."""
    request = search.request
    options = {glob: _all_options(request, glob) for glob in _typed(request.scope) if glob.startswith("!")}
    if hits:
        # A sound glob such as !build/** often has nothing to exclude. It costs a walk only if a row is in doubt.
        rows = list({entry for hit in hits for entry in _with_folders(hit.name)})
        sound = [glob for glob, each in options.items() if all(one.startswith("!**/") for one in each)]
        options = {glob: each for glob, each in options.items() if glob not in sound or _mended(request, glob, rows)}
    suspects = [glob for glob, each in options.items() if each]
    unused, entries = _walk(search, suspects, [option for glob in suspects for option in options[glob]])
    repairs = {glob: mended for glob in unused if (mended := _mended(request, glob, entries))}
    return _repaired(request, repairs, entries)


def _typed(scope: Scope) -> list[str]:
    globs = list(dict.fromkeys(scope.globs + scope.caseless_globs))
    return globs if len(globs) <= MAX_GLOBS else []


def _with_folders(path: str) -> Iterator[Entry]:
    yield Entry(path)
    yield from (Entry(path[: slash.start()], True) for slash in re.finditer("(?<=.)/", path))


def _repaired(request: Request, repairs: dict[str, list[str]], entries: list[Entry]) -> Repaired | None:
    test = _Test(request, [glob for each in repairs.values() for glob in each])
    return Repaired(repairs, sorted(entry.path for entry in entries if test.matches(entry))) if repairs else None


def _mended(request: Request, typed: str, entries: list[Entry]) -> list[str]:
    """The globs that stand for `typed`, if a repair makes it match one of the entries."""
    sign, fold = "!" if typed.startswith("!") else "", typed in request.scope.caseless_globs
    globs: list[str] = []
    works = False
    for part in parts(typed.removeprefix("!")):
        for option in _options(request, part, excludes=bool(sign)):
            signed = [sign + glob for glob in option]
            # That some dependency has a dist/ is no sign that !dist/** is a slip.
            anywhere = signed == ["!**/" + part.lstrip("/")]
            telling = (entry for entry in entries if not (anywhere and entry.in_dependency))
            if signed != [typed] and any(map(_Test(request, signed, fold).matches, telling)):
                globs, works = globs + signed, True
                break
        else:
            globs.append(sign + part)
    return globs if works else []


def _all_options(request: Request, typed: str) -> list[str]:
    options = (option for part in parts(typed[1:]) for option in _options(request, part, excludes=True))
    return ["!" + glob for option in options for glob in option if "!" + glob != typed]


def parts(text: str) -> list[str]:
    """The globs of a list that was joined by commas or bars. Those in braces or brackets join nothing."""
    pieces = re.findall(r"(?s)(?:\\.|\{(?:[^{}]|\{[^{}]*\})*\}|\[[^\]]*\]|[^,|])+", text)
    split = [piece.strip().removeprefix("!") for piece in pieces if piece.strip(" !")]
    return split if 0 < len(split) <= MAX_GLOBS and all(map(is_well_formed, split)) else [text]


def is_well_formed(glob: str) -> bool:
    try:
        return read_glob(glob) is not None
    except GlobError:
        return False


def escaped(path: str) -> str:
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", path)


def spellings(glob: str) -> list[str]:
    """The glob itself, then with names such as [id] taken as they stand, then with Windows' separators."""
    names = re.sub(r"(?<![^/!])(?:\[[^/]*\]|\{\{?[^/,]*\})(?![^/.])", lambda name: escaped(name[0]), glob)
    return list(dict.fromkeys([glob, names, re.sub(r"\\(?![\[\]{}])", "/", glob)]))


def split_at_folder(environment: Environment, glob: str) -> tuple[str, str]:
    """The longest start of the glob that is a folder on disk, with its last slash, and the rest."""
    end = 0
    for slash in re.finditer("/+", glob):
        if not os.path.isdir(environment.path(glob[: slash.end()])):
            break
        end = slash.end()
    return glob[:end], glob[end:]


def without_own_folder(environment: Environment, glob: str) -> Iterator[str]:
    """For a glob that was written for a folder above the caller's: what follows the caller's folder."""
    for slash in re.finditer("(?<=.)/(?=.)", glob):
        if slashed(environment.folder).endswith("/" + glob[: slash.start()].lstrip("/")):
            yield glob[slash.end() :]


def _options(request: Request, glob: str, excludes: bool) -> Iterator[list[str]]:
    """What one glob may have meant, the likeliest first. An option has a glob for each PATH that it concerns."""
    for spelling in spellings(glob):
        for option in _placed(request, spelling):
            if not all(map(is_well_formed, option)):
                continue
            yield option
            if not excludes and not spelling.endswith("**"):  # a folder's name excludes, but selects no file
                yield [_all_below(each) for each in option]
    if re.fullmatch(r"\.?\w+", glob) and not excludes:
        yield ["*." + glob.lstrip(".")]


def _all_below(glob: str) -> str:
    folder = glob.removesuffix("/*").rstrip("/")
    return f"{folder}/**" if "/" in glob.rstrip("/") else f"**/{folder}/**"


def _placed(request: Request, glob: str) -> Iterator[list[str]]:
    yield [glob]
    if "/" not in glob.rstrip("/") or glob.startswith("**/"):
        return  # it applies at any depth
    environment = request.environment
    folders = [path for path in request.scope.paths if os.path.isdir(environment.path(path))]
    start, rest = split_at_folder(environment, environment.expand_home(glob))
    if start.strip("/"):  # absolute, or by way of "." or a link
        real = os.path.realpath(environment.path(start))
        if reached := [each for folder in folders if (each := _through(environment, folder, real, rest))]:
            yield list(dict.fromkeys(reached))
    bare = re.sub(r"^(?:\.?/)+", "", glob)
    if bare and folders:
        yield list(dict.fromkeys(_below(environment, folder, bare) for folder in folders))
        yield from ([_below(environment, ".", each)] for each in without_own_folder(environment, bare))
        yield ["**/" + bare]


def _through(environment: Environment, path: str, real: str, rest: str) -> str | None:
    """The glob for `rest` below the resolved folder `real`, as a walk of PATH meets it."""
    top = os.path.realpath(environment.path(path))
    if is_within(real, top):
        return _below(environment, os.path.join(path, prefix_of(os.path.relpath(real, top))), rest)
    if is_within(top, real) and is_within(real, environment.folder):
        return _below(environment, environment.relative(real), rest)
    return _below(environment, path, rest) if is_within(top, real) and rest.startswith("**/") else None


def _below(environment: Environment, folder: str, glob: str) -> str:
    prefix = prefix_of(folder).removeprefix(prefix_of(environment.folder))
    if prefix.startswith("/"):  # a glob's first slash stands for the caller's folder, so it can't spell this one
        prefix = prefix.lstrip("/").partition("/")[2]
        return f"**/{escaped(prefix)}{glob}"
    whole = escaped(prefix) + glob
    return whole if "/" in whole.rstrip("/") and not whole.startswith(("!", "#")) else "/" + whole


class _Test:
    """Whether any of some globs has a say on an entry."""

    def __init__(self, request: Request, globs: list[str], fold: bool = False) -> None:
        self.own_folder = prefix_of(request.environment.folder)
        self.excludes = any(text.startswith("!") for text in globs)
        read = (read_glob(text, fold=fold or text in request.scope.caseless_globs) for text in globs)
        self.globs = GlobSet([glob for glob in read if glob], engine_for(request.environment))

    def matches(self, entry: Entry) -> bool:
        if entry.is_folder and not self.excludes:
            return False
        path = entry.path.removeprefix(self.own_folder)
        return self.globs.last_match(path, path.rpartition("/")[2], entry.is_folder) >= 0


def _walk(search: Search, globs: list[str], options: list[str]) -> tuple[list[str], list[Entry]]:
    """Which of the globs match nothing, and what the options match. It ends once each glob has met an entry."""
    request, entries = search.request, []
    unused = {glob: _Test(request, [glob]) for glob in globs}
    of_interest = _Test(request, globs + options, fold=bool(request.scope.caseless_globs))
    try:
        for entry in filter(of_interest.matches, _entries(search, globs) if globs else ()):
            entries.append(entry)
            unused = {glob: test for glob, test in unused.items() if not test.matches(entry)}
            if not unused:
                break
    except TimeUp:
        return [], []
    return list(unused), entries


def _entries(search: Search, suspects: list[str]) -> Iterable[Entry]:
    """All that is below the PATHs, the shallowest first, but for the insides of what sound globs exclude."""
    request, environment = search.request, search.request.environment
    everything = request.scope._replace(globs=(), caseless_globs=(), types=(), skip=())
    walker = Walker(request._replace(scope=everything), lambda folder, name: False)
    excluded = _Test(request, [glob for glob in request.scope.globs if glob.startswith("!") and glob not in suspects])
    pending = deque(root_folder(environment, path, root) for root, path in enumerate(everything.paths))
    while pending:
        search.progress.check()
        try:
            listing = walker.list_folder(pending.popleft(), None)
        except OSError:  # a file that was named as PATH, or what the search has reported
            continue
        path, tool_folder = listing.folder.path, listing.folder.hidden_by.tool_folder
        in_dependency = tool_folder not in (None, path[:-1])
        yield from (Entry(path + name, False, in_dependency) for name in listing.names)
        for folder in listing.subfolders:
            yield (entry := Entry(folder.path[:-1], True, in_dependency))
            if not excluded.matches(entry):
                pending.append(folder)
