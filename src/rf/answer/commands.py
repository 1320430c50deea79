"""The rg, ast-grep and git commands that show what was recovered."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from rf.answer.order import Rows
from rf.matchers.pattern import Form, Query, respelled
from rf.model import shell
from rf.model.findings import Hit
from rf.workspace.scope import Scope

Writer = Callable[["Needs"], str]


class Needs(NamedTuple):
    """What a command must add to the caller's own flags to list some files."""

    no_ignore: bool = False
    hidden: bool = False
    text: bool = False
    fold: bool = False
    crlf: bool = False
    unzip: bool = False
    form: Form | None = None
    encoding: str | None = None
    follow: bool = False


def needs(hits: list[Hit]) -> Needs:
    """For hits that are read alike."""
    reading, no_ignore = hits[0].reading, any(hit.veil.rule for hit in hits)
    return Needs(
        no_ignore,
        any(hit.veil.dot or (no_ignore and hit.veil.unhidden) for hit in hits),
        any(hit.reading.past_nul for hit in hits),
        reading.variant.case,
        reading.variant.crlf,
        "compressed" in reading.filters,
        reading.variant.form,
        reading.encoding,
    )


def _grouped(hits: Iterable[Hit], key: Callable[[Hit], Hashable], write: Writer) -> list[str]:
    groups: dict[Hashable, list[Hit]] = {}
    for hit in hits:
        if not hit.past:
            groups.setdefault((key(hit), hit.reading.encoding, hit.reading.variant), []).append(hit)
    return list(dict.fromkeys(write(needs(group)) for group in groups.values()))


def for_rows(rows: Rows, write: Writer) -> list[str]:
    return _grouped(rows.recovered, lambda hit: hit.filters, write)


def for_other_case(rows: Rows, write: Writer) -> list[str]:
    """One entry, though files in several encodings take an rg each."""
    each = _grouped(rows.other_case, lambda hit: "compressed" in hit.reading.filters, write)
    return ["; ".join(each)] * bool(each)


def walk_flags(scope: Scope, added: Needs, vcs_folders: list[str]) -> list[str]:
    hidden = scope.hidden or added.hidden
    flags = ["--no-ignore"] * (scope.no_ignore or added.no_ignore) + ["--hidden"] * hidden
    flags += ["-L"] * (scope.follow or added.follow) + ["-d", str(scope.max_depth)] * (scope.max_depth is not None)
    for name, wanted in scope.types:
        flags += ["-t" if wanted else "-T", name]
    for glob in scope.globs:
        flags += ["-g", glob]
    for glob in scope.caseless_globs:
        flags += ["--iglob", glob]
    for name in vcs_folders if hidden or opens_dot_folders(scope) else ():
        flags += ["--iglob" if scope.caseless_globs else "-g", f"!{name}/"]  # the last glob wins, and --iglob is last
    return flags


def opens_dot_folders(scope: Scope) -> bool:
    """Whether a glob such as '*' could lead rg into .git without --hidden."""
    names = (glob.rstrip("/").rpartition("/")[2] for glob in scope.globs + scope.caseless_globs if glob[:1] != "!")
    return any(name.strip("*?.gitshvnj") == "" or "[" in name or "{" in name for name in names)


def _operands(scope: Scope) -> list[str]:
    return ["--", *scope.paths]


def rg(scope: Scope, query: Query, pattern_words: list[str], vcs_folders: list[str], added: Needs) -> str:
    encoding = added.encoding or query.encoding
    flags = [
        "-a" if added.text else query.nul,
        "-z" * (query.unzip or added.unzip),
        "--crlf" * (query.crlf or added.crlf),
        *["-E", encoding] * bool(encoding),
        "-i" if added.fold else query.case,
        "-F" * query.fixed,
        query.boundary,
        "-U" * query.multiline,
    ]
    if added.form:
        pattern_words = [word for pattern in respelled(query, added.form) for word in ("-e", pattern)]
    words = [*walk_flags(scope, added, vcs_folders), *filter(None, flags), "-l", *pattern_words, *_operands(scope)]
    return shell.join(["rg", "--no-config", *words])


def rg_files(scope: Scope, names: Query | None, vcs_folders: list[str], added: Needs) -> str:
    listing = shell.join(["rg", "--no-config", "--files", *walk_flags(scope, added, vcs_folders), *_operands(scope)])
    if names is None:
        return listing
    case = "-i" if added.fold else names.case
    return f"{listing} | " + shell.join(
        ["rg", "--no-config", *[case] * bool(case), "-e", *respelled(names, added.form)]
    )


def ast_grep(scope: Scope, pattern: str, language: str, vcs_folders: list[str], added: Needs) -> str:
    """ast-grep has no -t, -d or --iglob, so with those it lists more than the rows."""
    hidden = scope.hidden or added.hidden
    lifted = ["dot", "exclude", "global", "parent", "vcs"] * (scope.no_ignore or added.no_ignore) + ["hidden"] * hidden
    globs = [] if scope.caseless_globs else list(scope.globs)
    globs += [f"!{name}/" for name in vcs_folders if hidden or opens_dot_folders(scope)]
    flags = [f"--no-ignore={kind}" for kind in lifted] + [f"--globs={glob}" for glob in globs]
    flags += ["--follow"] * (scope.follow or added.follow)
    words = ["-l", language, *([f"--pattern={pattern}"] if pattern.startswith("-") else ["-p", pattern]), *flags]
    return shell.join(["ast-grep", "run", *words, "--files-with-matches", *_operands(scope)])


def git_show(hit: Hit, printable: bool) -> str:
    assert hit.past
    past = hit.past
    brief = "--format=%H %cI" if past.secret_subject else "--oneline"
    words = ["show", f"{past.commit}:{past.path}"] if printable else ["log", "-1", brief, past.commit]
    return shell.join(["git", *["-C", past.reached_by] * bool(past.reached_by), *words])
