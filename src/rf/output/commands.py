"""The rg, ast-grep and rf commands that show what was recovered."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from rf.core import flags, shell
from rf.core.findings import Hit, Variant
from rf.core.follow_up import FollowUp
from rf.core.limits import VCS_FOLDERS
from rf.core.lines import Entry
from rf.core.request import Query, Request, Scope
from rf.core.shapes import Flag
from rf.files.formats.table import rg_can_read
from rf.match.pattern import escape, respelled, with_crlf_breaks
from rf.search.order import Rows

# Given the request with its filters lifted, the form of the pattern, and the folders to stay out of.
Writer = Callable[[Request, Variant, list[str]], str]
NUL = r"\x00|\\(?:x00|u0000|U0{8}|[xuU]\{0+\})"  # as a pattern may spell it


def lifted(request: Request, hits: list[Hit]) -> Request:
    """The request as plain rg must be given it to list these hits, which are read alike."""
    scope, query, read_as = request.scope, request.query, hits[0].read_as
    no_ignore = any(hit.hidden_by.rule for hit in hits)
    hidden = any(hit.hidden_by.dot or (no_ignore and hit.hidden_by.unhidden) for hit in hits)
    return request._replace(
        scope=scope._replace(
            no_ignore=scope.no_ignore or no_ignore,
            hidden=scope.hidden or hidden,
            ignore_files=() if no_ignore else scope.ignore_files,
        ),
        query=query._replace(
            nul="text" if any(hit.read_as.past_nul for hit in hits) else query.nul,
            case="insensitive" if read_as.variant.case else query.case,
            crlf=query.crlf or read_as.variant.crlf,
            unzip=query.unzip or "compressed" in read_as.filters,
            encoding=read_as.encoding or query.encoding,
        ),
    )


def needs_show(request: Request, hit: Hit) -> bool:
    """Whether it is a recovered file on disk that no flag makes rg, or for a syntax pattern ast-grep, read."""
    if hit.source.path is None or not hit.read_as.filters:
        return False
    return request.query.kind == "syntax" or not rg_can_read(hit.name, hit.read_as)


def show(hit: Hit, entry: Entry | None = None) -> FollowUp:
    member = entry.member if entry else hit.read_as.member
    target = hit.name + ("" if member is None else f"!{member}") + (f":{entry.line}" if entry else "")
    return FollowUp(verb="show", keep=("max-filesize", "config"), args=[target])


class Commands:
    def __init__(self, request: Request, write: Writer, vcs_folders: Iterable[str] = ()) -> None:
        self.request = request
        self.write = write
        self.vcs_folders = [name for name in VCS_FOLDERS if name == ".git" or name in vcs_folders]

    def for_rows(self, rows: Rows) -> list[str]:
        return self._grouped(rows.recovered, lambda hit: hit.filters)

    def for_other_case(self, rows: Rows) -> list[str]:
        """One entry, though files in several encodings take an rg each."""
        each = self._grouped(rows.other_case, lambda hit: "compressed" in hit.read_as.filters)
        return ["; ".join(each)] if each else []

    def for_hits(self, hits: list[Hit], follow: bool = False) -> str:
        request = lifted(self.request, hits)
        if follow:
            request = request._replace(scope=request.scope._replace(follow=True))
        enters_them = request.scope.hidden or _opens_dot_folders(request.scope)
        return self.write(request, hits[0].read_as.variant, self.vcs_folders if enters_them else [])

    def _grouped(self, hits: Iterable[Hit], key: Callable[[Hit], Hashable]) -> list[str]:
        groups: dict[Hashable, list[Hit]] = {}
        for hit in hits:
            if hit.source.path is not None and not needs_show(self.request, hit):
                groups.setdefault((key(hit), hit.read_as.encoding, hit.read_as.variant), []).append(hit)
        return list(dict.fromkeys(map(self.for_hits, groups.values())))


def _opens_dot_folders(scope: Scope) -> bool:
    """Whether a glob such as '*' could lead rg into .git without --hidden."""
    names = (glob.rstrip("/").rpartition("/")[2] for glob in scope.globs + scope.caseless_globs if glob[:1] != "!")
    return any(name.strip("*?.gitshvnj") == "" or "[" in name or "{" in name for name in names)


def rg_flags(settings: Scope | Query, rows: Iterable[Flag]) -> list[str]:
    """The flags that give rg these settings, each spelled by its row."""
    by_field: dict[str, list[Flag]] = {}
    for flag in rows:
        if flag.rg:
            by_field.setdefault(flag.field.partition(".")[2], []).append(flag)
    words: list[str] = []
    for field, setters in by_field.items():
        value = getattr(settings, field)
        if value != settings._field_defaults[field]:
            for each in value if setters[0].repeat else [value]:
                words += _spelled(each, setters)
    return words


def _spelled(value: Any, setters: list[Flag]) -> list[str]:
    for flag in reversed(setters):  # the row with a prefix comes after the one without
        if not flag.takes_value:
            if flag.sets == value:
                return [flag.spellings[0] if flag.short.isalpha() else f"--{flag.name}"]
        elif str(value).startswith(flag.prefix):
            return [flag.spellings[0], str(value).removeprefix(flag.prefix)]
    return []


def _walk_flags(scope: Scope, vcs_folders: list[str]) -> list[str]:
    last_glob = "--iglob" if scope.caseless_globs else "-g"  # the last glob wins, and to rg --iglob is last
    return rg_flags(scope, flags.SCOPE) + [word for name in vcs_folders for word in (last_glob, f"!{name}/")]


def rg(pattern_words: list[str], request: Request, variant: Variant, vcs_folders: list[str]) -> str:
    query = with_crlf_breaks(request.query) if variant.crlf else request.query
    if variant.form or query != request.query:
        pattern_words = [word for pattern in respelled(query, variant.form) for word in ("-e", pattern)]
    if any("\0" in word for word in pattern_words):  # no argument can hold one
        regexes = (escape(each) if query.fixed else each for each in respelled(query, variant.form))
        pattern_words = [word for regex in regexes for word in ("-e", regex.replace("\0", r"\x00"))]
        query = query._replace(fixed=False)
    if any(re.search(NUL, pattern) for pattern in query.patterns):  # rg refuses it without -a
        query = query._replace(nul="text")
    listing = "--files-without-match" if request.query.without_match else "-l"
    words = [
        *_walk_flags(request.scope, vcs_folders),
        *rg_flags(query, flags.MATCHING),
        listing,
        *pattern_words,
    ]
    return shell.join(["rg", "--no-config", *words, "--", *request.scope.paths])


def rg_files(regex: str | None, request: Request, variant: Variant, vcs_folders: list[str]) -> str:
    """`regex` matches the paths that rg prints."""
    scope = request.scope
    listing = ["rg", "--no-config", "--files", *_walk_flags(scope, vcs_folders)]
    if regex is None:
        return shell.join([*listing, "--", *scope.paths])
    selecting = [
        "rg",
        "--no-config",
        *rg_flags(request.query, flags.CASE),
        "-e",
        *respelled(Query((regex,)), variant.form),
    ]
    if not re.search(r"\n|(?<!\\)(?:\\\\)*\\(?:n|x0[aA])", regex):
        return f"{shell.join([*listing, '--', *scope.paths])} | {shell.join(selecting)}"
    # The name holds a line break, so NULs must end the paths.
    stages = [[*listing, "-0", "--", *scope.paths], [*selecting, "--null-data"], ["tr", r"\0", r"\n"]]
    return " | ".join(map(shell.join, stages))


def ast_grep(runs: list[list[str]], request: Request, variant: Variant, vcs_folders: list[str]) -> str:
    """`runs` has ast-grep's words for each way to read the pattern.

    ast-grep has no -t, -d or --iglob, so with those it lists more than the rows.
    """
    scope, words = request.scope, []
    for kind in ("dot", "exclude", "global", "parent", "vcs"):
        if scope.no_ignore or getattr(scope, f"no_ignore_{kind}"):
            words.append(f"--no-ignore={kind}")
    if scope.hidden:
        words.append("--no-ignore=hidden")
    globs = [] if scope.caseless_globs else list(scope.globs)
    words += [f"--globs={glob}" for glob in globs + [f"!{name}/" for name in vcs_folders]]
    if scope.follow:
        words.append("--follow")
    return "; ".join(shell.join(["ast-grep", *run, *words, "--files-with-matches", "--", *scope.paths]) for run in runs)
